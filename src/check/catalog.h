#pragma once

#include "check/dry_run.h"
#include "check/foreign.h"
#include "check/history.h"

namespace sibila::check {

inline Failure undefined_table(const cql::QualifiedName& name) {
  return invalid("table {} does not exist", name.name);
}

/// CREATE, ALTER or DROP TYPE.
template <typename Statement>
concept TypeDefinition = requires(Statement statement) { statement.type.keyspace; };

/// The schema that the files build, and what they leave unsaid: a keyspace that they do not create is taken
/// to exist, and to hold more than they show.
class Catalog {
 public:
  /// The keyspace of the tables that no statement gives one.
  static constexpr std::string_view kUnnamed = "your_keyspace";

  /// The data centre of a NetworkTopologyStrategy that gives only a replication_factor.
  static constexpr std::string_view kAnyCentre = "each data centre";

  explicit Catalog(DryRun& engine) : engine_(engine) {}

  const schema::Schema& schema() const { return schema_; }
  TableHistory& history(const schema::Table& table) { return histories_[table.id]; }
  /// Of the statement that last gave each keyspace its replication.
  const std::map<std::string, Place>& keyspace_places() const { return keyspace_places_; }

  /// The keyspace of this file's last USE; empty before one.
  std::string in_use;
  void use(const std::string& keyspace) { in_use = last_keyspace_ = keyspace; }

  /// Gives the name of an existing table its keyspace. Without USE, that is the one which has such a table.
  /// Null if there is none.
  schema::TablePtr locate(cql::QualifiedName& table) const;
  /// Whether it is one of Cassandra's own, or its definition was not understood: nothing is said of its uses.
  bool is_opaque(const cql::QualifiedName& name) const;
  /// Whether the files show that nothing has that name, where its keyspace does not list it.
  bool is_surely_absent(const cql::QualifiedName& name) const;
  bool was_dropped(const cql::QualifiedName& table) const {
    return dropped_.contains({table.keyspace, table.name});
  }
  /// What the last change of schema warned of.
  const std::vector<std::string>& warnings() const { return warnings_; }
  bool has_function(const std::string& name) const { return functions_.contains(name); }
  void make_opaque(const Created& created);

  /// Runs a CREATE, ALTER or DROP, and passes over any other statement. `subject` gets the name of what
  /// it is about, with its keyspace.
  Result<> apply(cql::Statement statement, const Place& place, cql::QualifiedName& subject);

 private:
  bool is_guessed(const cql::QualifiedName& name) const { return name.keyspace.empty() && in_use.empty(); }
  std::string default_keyspace() const;
  void assume_keyspace(const std::string& name);
  Result<> change(const cql::Statement& statement);
  Result<> assume_data_centres(const cql::Properties& properties);

  Result<> run(cql::CreateKeyspace& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::AlterKeyspace& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::DropKeyspace& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::CreateTable& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::AlterTable& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::DropTable& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::Truncate& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::CreateIndex& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::DropIndex& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::CreateView& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::AlterView& statement, const Place& place, cql::QualifiedName& subject);
  Result<> run(cql::DropView& statement, const Place& place, cql::QualifiedName& subject);
  template <TypeDefinition OfType>
  Result<> run(OfType& statement, const Place& place, cql::QualifiedName& subject);

  using Name = std::pair<std::string, std::string>;

  DryRun& engine_;
  schema::Schema schema_;
  std::string last_keyspace_;
  std::map<Bytes, TableHistory> histories_;
  std::map<std::string, Place> keyspace_places_;
  /// The keyspaces that the files create from nothing.
  std::set<std::string> whole_keyspaces_;
  std::set<Name> dropped_;
  std::set<std::string> opaque_;
  std::set<std::string> functions_;
  std::vector<std::string> warnings_;
};

}  // namespace sibila::check

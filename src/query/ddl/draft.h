#pragma once

#include "query/ddl/ddl.h"

namespace sibila::query::ddl {

/// The next schema while a statement makes it.
class Draft {
 public:
  using Change = protocol::SchemaChange;

  Draft(const schema::Schema& schema, std::string_view current_keyspace, const Environment& environment)
      : schema_(schema), current_keyspace_(current_keyspace), environment_(environment) {}

  const schema::Schema& schema() const { return schema_; }
  const Environment& environment() const { return environment_; }
  std::string_view current_keyspace() const { return current_keyspace_; }

  /// The keyspace of that name, or null if there is none. One of the system's is refused.
  Result<schema::KeyspacePtr> user_keyspace(std::string_view name) const;
  Result<schema::KeyspacePtr> user_keyspace(const cql::QualifiedName& member) const;
  /// As above, and a missing one is refused too.
  Result<schema::KeyspacePtr> existing_keyspace(const cql::QualifiedName& member) const;

  schema::Generation new_generation() { return schema_.next_generation++; }
  Bytes new_table_id() const;
  void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  /// Each of these ends the draft.
  Outcome put(schema::Keyspace keyspace, std::optional<Change> change);
  Outcome put(schema::Table table, std::optional<Change::Kind> kind);
  Outcome drop_keyspace(const std::string& name);

 private:
  schema::Schema schema_;
  std::string_view current_keyspace_;
  const Environment& environment_;
  std::vector<std::string> warnings_;
};

/// Adds it, or replaces the one of its name.
void set_table(schema::Keyspace& keyspace, schema::Table table);

/// Whether it may name a keyspace, a table or an index.
bool is_plain_name(std::string_view name);
Result<> check_keyspace_name(const std::string& name);
Failure already_exists(const schema::Table& table);
Result<> check_table_name(const std::string& keyspace, const std::string& name);
/// Refuses the types that no primary key can have.
Result<> check_key_type(const std::string& column, const types::Type& type);
Result<> check_column_count(std::size_t count);

Result<Outcome> run(const cql::CreateKeyspace& statement, Draft& draft);
Result<Outcome> run(const cql::AlterKeyspace& statement, Draft& draft);
Result<Outcome> run(const cql::DropKeyspace& statement, Draft& draft);
Result<Outcome> run(const cql::CreateTable& statement, Draft& draft);
Result<Outcome> run(const cql::AlterTable& statement, Draft& draft);
Result<Outcome> run(const cql::DropTable& statement, Draft& draft);
Result<Outcome> run(const cql::Truncate& statement, Draft& draft);
Result<Outcome> run(const cql::CreateType& statement, Draft& draft);
Result<Outcome> run(const cql::AlterType& statement, Draft& draft);
Result<Outcome> run(const cql::DropType& statement, Draft& draft);
Result<Outcome> run(const cql::CreateIndex& statement, Draft& draft);
Result<Outcome> run(const cql::DropIndex& statement, Draft& draft);
Result<Outcome> run(const cql::CreateView& statement, Draft& draft);
Result<Outcome> run(const cql::AlterView& statement, Draft& draft);
Result<Outcome> run(const cql::DropView& statement, Draft& draft);
Result<Outcome> run(const cql::DropAbsent& statement, Draft& draft);

}  // namespace sibila::query::ddl

#pragma once

#include <map>

#include "design/sql/directives.h"
#include "design/sql/type_map.h"

namespace sibila::design {

/// "books" for public.books, and "audit.changes".
std::string qualified_name(const std::string& schema, const std::string& name);
/// The same of a RangeVar.
std::string relation_name(Node relation);

/// By that name or, if only one has it, by that name in any schema. Null if there is none.
const SourceTable* find_source(const SourceTables& tables, const std::string& name);

/// Builds the relational model from the statements that define it.
class SchemaReader {
 public:
  static constexpr const char* kLeftOut = "The design is made as if it were not there.";

  explicit SchemaReader(Model& model) : model_(model) {}

  /// Any statement but a query. One that it does not handle becomes a finding.
  Result<> read(const SqlStatement& statement, const std::vector<Directive>& directives);
  /// Of a statement that could not be parsed, or only without some clauses: marks the table that it defines.
  void note_fault(const SqlStatement& statement);
  /// After the last statement.
  Result<> finish();

 private:
  /// A foreign key may name a table whose key comes later.
  struct Reference {
    Place place;
    SourceTable* child;
    std::string parent;
    ForeignKey key;
  };

  /// One that is declared on a partition. A dump repeats there those of the whole table.
  struct PartitionConstraint {
    Place place;
    std::string partition;
    Names unique;  ///< Empty for any other kind.
  };

  /// These give the table that the statement is about, if there is one.
  Result<SourceTable*> dispatch();
  Result<SourceTable*> create_table(Node create);
  Result<SourceTable*> create_index(Node index);
  Result<SourceTable*> comment_on(Node comment);

  Result<> add_column(SourceTable& table, Node definition);
  Result<> add_constraint(SourceTable& table, Node constraint, const Names& own_column);
  void add_reference(SourceTable& table, Node constraint, const Names& columns);
  Result<> check_columns(const SourceTable& table, const Names& columns, const Place& place) const;
  /// Null for a relation that is no table.
  Result<SourceTable*> table_named(const std::string& name, bool may_be_absent = false);
  void pass_over();
  void unhandled(const Place& place, std::string why);
  Result<> link(Reference& reference);
  void prepare_for_views();

  // schema_changes.cpp
  Result<SourceTable*> alter_table(Node alter);
  Result<SourceTable*> rename(Node rename);
  Result<> alter(SourceTable& table, Node command);
  Result<> rename_table(SourceTable& table, const std::string& name);
  Result<> rename_column(SourceTable& table, const std::string& from, const std::string& to);
  void drop_column(SourceTable& table, const std::string& name);

  // schema_rules.cpp
  void set_default(SourceColumn& column, Node expression);
  void add_constraint_rule(SourceTable& table, Node constraint);
  /// A rule that no plan keeps, on the columns that `definition` mentions and on `others`.
  void add_unkept_rule(SourceTable& table, std::string what, Node definition, const Names& others = {});
  Result<> add_hook(Node statement);
  void read_checks();
  static void add_rules_of_types(SourceTable& table);
  /// The table that has the rows of the relation, which is itself unless it is a partition.
  std::string whole_table(std::string relation) const;
  /// Does nothing unless the relation is a partition.
  void note_partition_constraint(const std::string& relation, Names unique);
  void take_over_constraints(const std::string& name, const SourceTable& partition,
                             const SourceTable& parent);
  Result<> add_rules_of_partitions();

  Model& model_;
  const SqlStatement* statement_ = nullptr;
  TypeMap types_;
  std::vector<Reference> references_;
  std::map<std::string, std::string> partition_parents_;
  std::vector<PartitionConstraint> partition_constraints_;
  std::map<std::string, Names> attached_columns_;  ///< Of each partition that was made as a table.
  /// Those of the statement at hand. They wait for its end, since they may name its later columns.
  std::vector<std::pair<SourceTable*, Node>> checks_;
  std::vector<std::pair<SourceTable*, Directive>> directives_;
};

}  // namespace sibila::design

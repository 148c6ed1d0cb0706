#pragma once

#include <map>

#include "design/sql/directives.h"

namespace sibila::design {

/// Binds one of the application's statements to the model. It adds a Query, or a finding that says why not.
/// Only a mistake in the input, such as a column that does not exist, is an error.
class QueryReader {
 public:
  QueryReader(Model& model, const Names& other_relations, const SqlStatement& statement)
      : model_(model), other_relations_(other_relations), statement_(statement) {}

  /// `names` has those of the queries so far, and gets this one's.
  Result<> read(const std::vector<Directive>& directives, Names& names);

 private:
  /// What a bare column name may mean. Until the joins are settled, a column's row is its relation's alias.
  using Scope = std::vector<NamedTerm>;

  struct Relation {
    std::string alias;
    const SourceTable* table = nullptr;
    bool is_optional = false;  ///< On the right of a LEFT JOIN.
  };

  /// Columns of two relations that are equal.
  struct Link {
    Term a;
    Term b;
    std::string optional_alias;  ///< Of the LEFT JOIN whose ON it is in.
  };

  struct Conjunct {
    Node node;
    Scope scope;
  };

  // query_reader.cpp
  Result<> read_select(Node select);
  Result<> check_clauses(Node select);
  Result<> apply(const Directive& directive);

  // query_outputs.cpp
  Result<> read_outputs(Node select);
  Result<> read_whole_row(Node item, const std::string& alias);
  Result<Term> read_output(Node expression, const std::string& alias);
  Result<Term> read_total(Node call, const std::string& alias);
  Result<> read_groups(Node select);
  Result<> read_order(Node select);
  Result<Term> read_output_reference(Node expression, bool prefers_output);
  Result<> read_limit(Node limit);

  // query_writes.cpp
  Result<> check_write(Node write);
  Result<> check_assignments(Node targets, const SourceTable& table);
  Failure unplanned(Node where, std::string reason, Names choices);

  // query_joins.cpp
  Result<Scope> read_from(Node item);
  Result<Scope> read_relation(Node relation);
  Result<Scope> read_join(Node join);
  Result<> split_condition(Node condition, const Scope& scope, const std::string& optional_alias);
  Result<bool> add_links(Node comparison, const Scope& scope, const std::string& optional_alias);
  Result<> settle_joins(Node select);
  bool try_root(const Relation& root);
  bool attach(const Relation& relation, const std::string& parent_alias, std::vector<Link>& unused);
  Result<Term> find_column(Node reference, const Scope& scope);
  /// The column under its path. One that an inner join makes equal to another is named as that one.
  Term settled(const Term& column) const;

  // query_where.cpp
  Result<> read_condition(Node condition);
  /// The columns that the conjuncts make equal to given values.
  Result<Names> equated_columns();
  Result<> read_restriction(Node comparison);
  Result<> add_equality(Node comparison, const Term& attribute, Node values, bool is_list);
  Result<> add_bound(Node left, std::string comparison, Node right);

  // query_filters.cpp
  Result<Term> read_filter(Node condition, bool is_negated);
  Result<Term> read_comparison_filter(Node comparison, bool is_negated);
  Result<Term> read_simple_filter(Node left, const std::string& comparison, Node right);

  // query_values.cpp
  Result<Term> read_attribute(Node expression);
  Result<Term> read_period(Node time, Period::Unit unit, bool is_date);
  Term read_given(Node value, const std::string& type, const std::string& name_if_computed);
  Result<> check_key(Node where, const Term& attribute, bool needs_order);

  /// These end the reading, and leave a finding.
  Failure unhandled(Node where, const std::string& what, Names choices = {});
  Failure refuse(Node where, std::string reason, Names choices);

  Model& model_;
  const Names& other_relations_;
  const SqlStatement& statement_;
  Query query_;
  std::optional<Finding> stop_;
  Names computed_;

  std::vector<Relation> relations_;
  std::vector<Link> links_;
  std::vector<Conjunct> conjuncts_;
  std::map<std::string, std::string> paths_;  ///< By alias.
  Scope scope_;
};

}  // namespace sibila::design

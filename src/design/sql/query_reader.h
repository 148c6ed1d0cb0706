#pragma once

#include <map>

#include "design/sql/expression_reader.h"

namespace sibila::design {

/// Whether a condition has a value that is known only when the query is asked.
bool depends_on_asking(Node condition);

/// Binds a SELECT. It becomes a Query, or a Composite and the queries that are its parts, or a finding that
/// says why not.
class QueryReader : public StatementReader {
 public:
  QueryReader(Model& model, const SqlStatement& statement)
      : StatementReader(model, statement, "the query has no table"), subqueries_(*this, as_outer_row(), 0) {}

  /// Whether it is bound. `names` has those of the statements so far, and gets any that this one is given.
  Result<bool> read(const std::vector<Directive>& directives, Names& names);
  /// Once it is bound. What has no name gets one that `names` lacks.
  void add_to_model(Names& names);

  /// For a subquery of what `outer` reads.
  QueryReader(const StatementReader& outer, const OuterRow& row, int depth)
      : StatementReader(outer), outer_(&row), subqueries_(*this, as_outer_row(), depth) {}

  /// Gives the type of its value.
  Result<std::string> read_subquery(Node link);
  /// In place of that, for the SELECT that finds the rows of a write.
  Result<> read_rows(Node select) { return read_statement(select); }
  /// The parameters that it takes from the outer row.
  const std::vector<NamedTerm>& arguments() const { return arguments_; }
  std::vector<const SourceColumn*> answer_sources() const;
  /// Gives the steps that answer it.
  std::vector<Step> add_as_subquery(Names& names);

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

  /// One case of an OR, or else the whole query.
  struct Part {
    Query query;
    /// What its key cannot serve, in the columns that `fetch` gives. It is tested on the rows that are read.
    Terms tests;
  };

  /// An item of ORDER BY.
  struct SortItem {
    Term attribute;
    bool is_descending = false;
    bool are_nulls_first = false;
  };

  // query_reader.cpp
  Result<> read_statement(Node select);
  Result<> read_select(Node select);
  Result<> check_clauses(Node select);
  Result<> read_part(Node select, const std::vector<Conjunct>& conjuncts);
  std::function<void()> undoer(Node condition);
  Result<bool> try_condition(const Conjunct& conjunct);
  Result<bool> has_key_for_each_case(const Conjunct& choice);
  Result<std::optional<std::size_t>> choose_split(const std::vector<Conjunct>& conjuncts,
                                                  const std::vector<std::size_t>& unserved, bool may_test);
  Result<> read_cases(Node select, std::vector<Conjunct> conjuncts, std::size_t split);
  Result<> apply(const Directive& directive, Query& query);
  void name_parts(const std::string& given_name, Names& names);
  void report_lock();

  // query_composite.cpp
  Result<Node> read_existence(Node select);
  Result<> ask_for_existence(Node select, std::string name);
  Result<> read_offset(Node offset);
  bool is_composite() const;
  Gathering plan_gathering();
  std::vector<Step> add_parts(Names& names);
  void note_costs();
  /// The term as a column of the row that a part gives. The name is the same in each part.
  Term fetch(const Term& stored);
  const Term* fetched_term(const Term& column) const;
  const SourceColumn* fetched_source(const Term& column) const;
  Operands computed_operands(bool may_total);

  // query_nested.cpp
  bool gives_one_row() const;
  bool is_own_column(Node reference, const Scope& scope) const;
  bool is_outer_column(Node reference, const Scope& scope) const;
  OuterRow as_outer_row();
  /// Whether the condition makes an attribute equal to a column of the outer row.
  Result<bool> read_correlation(Node condition);

  // query_outputs.cpp
  Result<> read_outputs(Node select);
  Result<> read_whole_row(Node item, const std::string& alias);
  Result<Term> read_answer(Node expression, const std::string& alias);
  Result<Term> read_output(Node expression, const std::string& alias);
  Result<Term> read_total(Node call, const std::string& alias);
  Result<Term> read_view_total(Node call, const Term& value, const Term& filter);
  Result<Term> read_extreme(Node call);
  Result<> read_groups(Node select);
  Result<> add_spanned_groups(Node select, Terms& groups);
  Result<> read_order(Node select);
  Result<> add_order(Node where, const SortItem& item);
  Result<Term> read_output_reference(Node expression, bool prefers_output);
  Result<> read_limit(Node limit);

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
  void set_filters_aside();
  Result<> read_restriction(Node comparison);
  Result<> read_equality(Node comparison, Node left, Node values, bool is_list);
  Result<Term> read_compared(Node value, const Term& attribute, const std::string& side);
  Result<> add_equality(Node comparison, Equality equality);
  Result<> add_bound(Node left, std::string comparison, Node right);

  // query_values.cpp
  Result<Term> read_attribute(Node expression);
  Result<Term> read_period(Node time, Period::Unit unit, bool is_date);
  Result<> check_key(Node where, const Term& attribute, bool needs_order);

  Result<Term> read_filter(Node condition);

  const OuterRow* outer_ = nullptr;
  std::vector<NamedTerm> arguments_;
  Subqueries subqueries_;

  bool names_partition_ = false;  ///< By `-- partition:`.
  std::vector<Part> parts_;
  std::size_t cases_ = 0;  ///< Of ORs, with those that have split again.

  // Of the part at hand.
  Query query_;
  /// The outputs as the SQL has them, in the columns that `fetch` gives. Those of `query_` are what is
  /// stored.
  std::vector<NamedTerm> answer_;
  std::vector<SortItem> sort_items_;

  std::vector<NamedTerm> fetched_;
  std::optional<Term> offset_;
  /// Whether the rows lie in the order of a range, and the application sorts them by another.
  bool is_sorted_afterwards_ = false;
  bool has_lock_ = false;  ///< FOR UPDATE, or its kin.
  /// If the stored groups are finer than the answer's, so that the application adds them up: the answer's.
  std::optional<Terms> coarser_groups_;
  bool are_extremes_totals_ = false;
  /// For min or max: the order whose first row has it.
  std::optional<SortItem> extreme_;
  /// For EXISTS: the name of the answer's column.
  std::optional<std::string> existence_;
  bool is_existence_negated_ = false;

  std::vector<Relation> relations_;
  std::vector<Link> links_;
  std::vector<Conjunct> conjuncts_;
  std::map<std::string, std::string> paths_;  ///< By alias.
  Scope from_scope_;                          ///< Of the whole FROM clause.
  Scope scope_;                               ///< Of the clause at hand.
};

}  // namespace sibila::design

// A SELECT as a subquery, and as the statement that one stands in.
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"
#include "design/tables/demand.h"

namespace sibila::design {

Result<std::string> QueryReader::read_subquery(Node link) {
  const Node fields = link.fields();
  const std::string kind = fields["subLinkType"].text();
  const Node select = fields["subselect"].fields();
  if (kind == "EXISTS_SUBLINK") {
    TRY(ask_for_existence(select, "exists"));
    TRY(read_statement(select));
    return "boolean";
  }
  const bool is_list =
      kind == "ANY_SUBLINK" && (!fields["operName"] || fields["operName"].last_name() == "=");
  if (!is_list && kind != "EXPR_SUBLINK") return unhandled(link, "This kind of subquery");
  TRY(read_statement(select));
  if (answer_.size() != 1) return unhandled(link, "A subquery of several columns");
  if (!is_list && !gives_one_row()) {
    return unhandled(link, "A subquery that may give several rows for one value",
                     {"Compare all the columns of a key or a unique set, or add LIMIT 1."});
  }
  return answer_[0].term.type;
}

bool QueryReader::gives_one_row() const {
  const Query& query = parts_[0].query;
  const bool is_added_up_to_one = coarser_groups_ && coarser_groups_->empty();
  if (extreme_ || query.is_one_total || is_added_up_to_one || query.limit == constant("1", "int"))
    return true;
  Terms fixed;
  for (const Equality& equality : query.equalities) {
    if (!equality.is_list) fixed.push_back(equality.attribute);
  }
  for (const Term& condition : query.rows.conditions) {
    if (condition.op == Op::kCompare && condition.text == "=" &&
        find_by(condition.of, Op::kConstant, &Term::op))
      add_each_once(fixed, condition.of);
  }
  return parts_.size() == 1 && identifies_row(query.rows, fixed);
}

std::vector<const SourceColumn*> QueryReader::answer_sources() const {
  if (existence_) return {};
  std::vector<const SourceColumn*> sources = subqueries_.sources_of({answer_[0].term});
  for (const Term& column : parts({answer_[0].term}, Op::kColumn)) {
    if (const SourceColumn* source = fetched_source(column)) sources.push_back(source);
  }
  return sources;
}

bool QueryReader::is_own_column(Node reference, const Scope& scope) const {
  const Names words = reference["ColumnRef"]["fields"].names();
  if (words.size() == 1) return find_by(scope, words[0], &NamedTerm::name) != nullptr;
  return words.size() > 1 && find_by(relations_, words[words.size() - 2], &Relation::alias) != nullptr;
}

bool QueryReader::is_outer_column(Node reference, const Scope& scope) const {
  return outer_ && reference["ColumnRef"] && !is_own_column(reference, scope) &&
         outer_->has_column(reference);
}

OuterRow QueryReader::as_outer_row() {
  const auto has_column = [this](Node reference) {
    return is_own_column(reference, scope_) || is_outer_column(reference, scope_);
  };
  const auto read_column = [this](Node reference) -> Result<Term> {
    const Term column = TRY(read_attribute(reference));
    TRY(check_comparable(reference, query_.rows.source_of(column), false));
    return fetch(column);
  };
  return {has_column, read_column};
}

Result<bool> QueryReader::read_correlation(Node condition) {
  const Node comparison = condition["A_Expr"];
  if (comparison["kind"].text() != "AEXPR_OP" || comparison["name"].last_name() != "=") return false;
  Node own = comparison["lexpr"];
  Node outer = comparison["rexpr"];
  if (is_outer_column(own, scope_)) std::swap(own, outer);
  if (!is_outer_column(outer, scope_)) return false;
  const Term attribute = TRY(read_attribute(own));
  const Term column = TRY(outer_->read_column(outer));
  TRY(subqueries_.check_key(condition, attribute.type, column.type));
  const std::string name = "outer." + column.text;
  TRY(add_equality(condition, {attribute, {.op = Op::kParameter, .type = column.type, .text = name}}));
  if (!find_by(arguments_, name, &NamedTerm::name)) arguments_.push_back({name, column});
  return true;
}

}  // namespace sibila::design

// A SELECT that is more than one reading: its parts give rows, and the application makes the answer of them.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"
#include "design/tables/demand.h"

namespace sibila::design {
namespace {

/// How many rows a part must give, so that the answer has enough after skipping some.
Term rows_to_read(const Term& limit, const Term& offset) {
  if (limit.op != Op::kConstant || offset.op != Op::kConstant)
    return derive(Op::kAdd, "int", {limit, offset});
  const std::int64_t sum =
      *parse_integer<std::int64_t>(limit.text) + *parse_integer<std::int64_t>(offset.text);
  return constant(std::to_string(std::min<std::int64_t>(sum, INT32_MAX)), "int");
}

}  // namespace

/// Of SELECT EXISTS (query), the query. Of any other SELECT, itself.
Result<Node> QueryReader::read_existence(Node select) {
  const std::vector<Node> items = select["targetList"].items();
  // Every SELECT has a limitOption and an op too.
  if (items.size() != 1 || select.items().size() != 3) return select;
  Node value = items[0].fields()["val"];
  const bool is_negated = value["BoolExpr"]["boolop"].text() == "NOT_EXPR";
  if (is_negated) value = value.fields()["args"].first();
  if (value["SubLink"]["subLinkType"].text() != "EXISTS_SUBLINK") return select;
  const Node inner = value.fields()["subselect"].fields();
  TRY(ask_for_existence(inner, item_name(items[0])));
  is_existence_negated_ = is_negated;
  return inner;
}

Result<> QueryReader::ask_for_existence(Node select, std::string name) {
  const Node limit = select["limitCount"];
  // Any function may be an aggregate, which gives a row even of none.
  if (select["groupClause"] || select["limitOffset"] || select["distinctClause"] ||
      mentions_call(select["targetList"]) || (limit && !is_literal(limit)))
    return unhandled(select, "EXISTS of groups, of totals, of a function or of a page");
  existence_ = std::move(name);
  return {};
}

Result<> QueryReader::read_offset(Node offset) {
  if (!offset) return {};
  if (mentions_subquery(offset)) return unhandled(offset, "A subquery");
  const Term count = read_given(offset, "int", "offset");
  if (count.op == Op::kConstant && parse_integer<std::int32_t>(count.text).value_or(-1) < 0)
    return unhandled(offset, "An OFFSET that is not from 0 to 2147483647");
  if (count.op != Op::kNull && count != constant("0", "int")) offset_ = count;
  return {};
}

Term QueryReader::fetch(const Term& stored) {
  const NamedTerm* known = find_by(fetched_, stored, &NamedTerm::term);
  if (!known) {
    const Terms columns = parts({stored}, Op::kColumn);
    const std::string wanted = !parts({stored}, Op::kTotal).empty() ? "total" : columns.front().text;
    known =
        &fetched_.emplace_back(NamedTerm{unused_name(wanted, mapped(fetched_, &NamedTerm::name)), stored});
  }
  if (!find_by(query_.outputs, stored, &NamedTerm::term)) query_.outputs.push_back(*known);
  return column_term(kFetched, known->name, stored.type);
}

/// What `fetch` was given, if it gave `column`.
const Term* QueryReader::fetched_term(const Term& column) const {
  return column.op == Op::kColumn ? &find_by(fetched_, column.text, &NamedTerm::name)->term : nullptr;
}

/// It is null for a total.
const SourceColumn* QueryReader::fetched_source(const Term& column) const {
  const Term& stored = *fetched_term(column);
  return parts({stored}, Op::kTotal).empty() ? &query_.rows.source_of(stored) : nullptr;
}

Operands QueryReader::computed_operands(bool may_total) {
  const auto read_operand = [this, may_total](Node operand) -> Result<Term> {
    return fetch(TRY(may_total ? read_output(operand, "") : read_attribute(operand)));
  };
  const auto source_of = [this](const Term& column) { return fetched_source(column); };
  const auto check = [this](Node where, const Term& column, bool needs_order) {
    const SourceColumn* source = fetched_source(column);
    return source ? check_comparable(where, *source, needs_order) : Result<>();
  };
  return {.read = read_operand, .check = check, .source_of = source_of, .subqueries = &subqueries_};
}

bool QueryReader::is_composite() const {
  return parts_.size() > 1 || !parts_[0].tests.empty() || offset_ || extreme_ || existence_ ||
         is_sorted_afterwards_ || !subqueries_.is_empty() ||
         std::ranges::any_of(answer_, [&](const NamedTerm& output) { return !fetched_term(output.term); });
}

/// It has no sources yet.
Gathering QueryReader::plan_gathering() {
  Gathering gathering{.offset = offset_, .limit = parts_[0].query.limit, .outputs = answer_};
  if (existence_) {
    const Term& key = answer_[0].term;
    gathering.outputs = {{*existence_, is_existence_negated_ ? is_null(key) : not_null(key)}};
  }
  if (existence_ || extreme_) {
    gathering.limit = constant("1", "int");
    gathering.has_nulls_if_no_row = true;
  }
  if (coarser_groups_) {
    for (const Term& group : *coarser_groups_) gathering.distinct.push_back(fetch(group));
    for (const auto& [name, stored] : fetched_) {
      const bool is_count = stored.op == Op::kTotal;
      if (!parts({stored}, Op::kTotal).empty())
        gathering.add_up.push_back({name, is_count ? constant("0", "bigint") : Term()});
    }
  }
  // With several parts, each gives all that any of them is asked for, the key, and what the rows are sorted
  // by.
  const SourceTable& root = *query_.rows.root;
  if (parts_.size() > 1) {
    for (const Term& column : root.terms("", root.key)) gathering.distinct.push_back(fetch(column));
  }
  if (parts_.size() > 1 || is_sorted_afterwards_) {
    for (const SortItem& item : sort_items_) {
      const Term value = fetch(item.attribute);
      const bool may_be_null = std::ranges::any_of(
          parts_, [&](const Part& part) { return part.query.rows.may_be_null(item.attribute); });
      if (may_be_null) gathering.merge.push_back({is_null(value), item.are_nulls_first});
      gathering.merge.push_back({may_be_null ? or_placeholder(value) : value, item.is_descending});
    }
  }
  // CQL must select a column.
  if (fetched_.empty() && !query_.is_grouped) fetch(root.term("", root.key[0]));
  return gathering;
}

/// Gives the steps that make the answer of them.
std::vector<Step> QueryReader::add_parts(Names& names) {
  Gathering gathering = plan_gathering();
  note_costs();
  std::vector<Step> steps = subqueries_.add_to_model(names);
  for (Part& part : parts_) {
    Query& query = part.query;
    query.is_part = true;
    query.outputs = fetched_;
    // A row that fails a test, or comes out of its turn, must not count towards the limit.
    query.limit = part.tests.empty() && !is_sorted_afterwards_ ? gathering.limit : std::nullopt;
    if (query.limit && offset_) query.limit = rows_to_read(*query.limit, *offset_);
    gathering.sources.push_back(
        {query.name, {}, all_of(part.tests), subqueries_.asks_for_each_row(part.tests)});
    model_.queries.push_back(std::move(query));
  }
  gathering.asks = subqueries_.asks_for_each_row(mapped(gathering.outputs, &NamedTerm::term));
  steps.push_back({.kind = Step::Kind::kGather, .gathering = std::move(gathering)});
  return steps;
}

/// Says where it reads more than it returns.
void QueryReader::note_costs() {
  const auto note = [&](std::string message, std::string choice) {
    model_.findings.push_back(
        {Finding::Kind::kNote, statement_.place, name_, std::move(message), {std::move(choice)}});
  };
  if (offset_) {
    note("A key cannot jump to the nth row, so OFFSET reads all that it skips.",
         "For deep pages, go on from the last row seen: WHERE (created, id) < ($2, $3).");
  }
  if (coarser_groups_) {
    note("It reads a group for each value in its range or its list, and puts those together.",
         "If they are many, ask by something coarser, such as the date of a time.");
  } else if (is_sorted_afterwards_) {
    note("The rows lie in the order of its range, so it reads all of that, and then sorts them.",
         "If the range has many rows, ask for them in its order.");
  }
  const auto reads_several = [](const Part& part) {
    return !identifies_row(part.query.rows, known_terms(part.query));
  };
  if (std::ranges::any_of(parts_,
                          [&](const Part& part) { return !part.tests.empty() && reads_several(part); })) {
    note("No key serves all of its WHERE, so it also reads the rows that the rest of it then drops.",
         "If those are many, narrow it by another equality, or by a range.");
  }
  if (subqueries_.has_correlated() && std::ranges::any_of(parts_, reads_several)) {
    note("A subquery names its row, and so is one more reading for each row.",
         "To have a value of another row copied beside each, write a join.");
  }
}

}  // namespace sibila::design

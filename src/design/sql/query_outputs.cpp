// The shape of the answer: its columns, totals, groups, order and limit.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

bool is_total(const Term& term) {
  return !parts({term}, Op::kTotal).empty();
}

/// How a key holds `attribute`.
Terms as_key(const RowSet& rows, const Term& attribute) {
  if (!rows.may_be_null(attribute)) return {attribute};
  return {is_null(attribute), or_placeholder(attribute)};
}

}  // namespace

Result<> QueryReader::read_outputs(Node select) {
  const std::vector<Node> items = select["targetList"].items();
  const auto is_constant = [](Node item) { return item.fields()["val"].kind() == "A_Const"; };
  if (existence_ || (!outer_ && std::ranges::all_of(items, is_constant) && !select["distinctClause"] &&
                     !select["groupClause"])) {
    // It asks only which rows there are, and CQL must select a column.
    for (const std::string& name : query_.rows.root->key)
      answer_.push_back({name, fetch(query_.rows.root->term("", name))});
    return {};
  }
  for (const Node item : items) {
    const Node expression = item.fields()["val"];
    const Names words = expression["ColumnRef"]["fields"].names();
    if (expression["FuncCall"]["funcname"].names() == Names{"sqlc", "embed"}) {
      TRY(read_whole_row(item, expression.fields()["args"].first()["ColumnRef"]["fields"].last_name()));
    } else if (words.empty() || !words.back().empty()) {
      const Term term = TRY(read_answer(expression, item.fields()["name"].text()));
      answer_.push_back({item_name(item), term});
    } else if (words.size() == 1) {
      for (const NamedTerm& column : scope_) answer_.push_back({column.name, fetch(settled(column.term))});
    } else {
      TRY(read_whole_row(item, words[words.size() - 2]));
    }
  }
  return {};
}

Result<> QueryReader::read_whole_row(Node item, const std::string& alias) {
  const Relation* relation = find_by(relations_, alias, &Relation::alias);
  if (!relation) return invalid_at(statement_.place_of(item), "{} is not in the FROM clause", alias);
  for (const std::string& name : relation->table->column_names())
    answer_.push_back({name, fetch(settled(relation->table->term(alias, name)))});
  return {};
}

/// An output is stored if a table can store it, and is otherwise worked out from what is.
Result<Term> QueryReader::read_answer(Node expression, const std::string& alias) {
  if (const Result<Term> stored = read_output(expression, alias)) {
    if (!alias.empty() && !extreme_) query_.aliases.push_back({alias, *stored});
    return fetch(*stored);
  }
  stop_.reset();
  const Term answer = TRY(
      ExpressionReader(*this, computed_operands(true)).read_value(expression, "", output_name(expression)));
  // One value for the whole answer would not do for random(), say.
  const bool is_computed_once = std::ranges::any_of(
      parts({answer}, Op::kParameter), [](const Term& parameter) { return parameter.text.starts_with(':'); });
  if (is_computed_once && !is_the_present(expression))
    return unhandled(expression, "An expression that calls a function on no column");
  return answer;
}

Result<Term> QueryReader::read_output(Node expression, const std::string& alias) {
  const Node call = expression["FuncCall"];
  const std::string function = call["funcname"].last_name();
  if (call["over"]) return unhandled(expression, "A window function");
  const bool is_extreme = function == "min" || function == "max";
  if (function == "count" || function == "sum" || (function == "avg" && model_.has_views) ||
      (is_extreme && are_extremes_totals_))
    return read_total(expression, alias);
  if (is_extreme) return read_extreme(expression);
  if (function == "avg") return unhandled(expression, "avg", {"Ask for sum and count, and divide."});
  return read_attribute(expression);
}

/// It is the value in the first row of its order. So it must be all that the query asks for.
Result<Term> QueryReader::read_extreme(Node expression) {
  const Node call = expression.fields();
  if (call["agg_filter"])
    return unhandled(expression, "FILTER on min or max", {"Put the condition in WHERE."});
  const Term attribute = TRY(read_attribute(call["args"].first()));
  const bool is_descending = call["funcname"].last_name() == "max";
  if (extreme_ && (extreme_->attribute != attribute || extreme_->is_descending != is_descending)) {
    return refuse(expression,
                  "A least or a greatest value is the first row of an order, and one reading has one order.",
                  {"Ask for each in a query of its own."});
  }
  extreme_ = SortItem{attribute, is_descending};
  return attribute;
}

Result<Term> QueryReader::read_total(Node expression, const std::string& alias) {
  const Node call = expression.fields();
  if (call["agg_distinct"])
    return unhandled(expression, "DISTINCT in a total", {"GROUP BY that column too, and count the groups."});
  const Term zero = constant("0", "bigint");
  const Node filter = call["agg_filter"];
  const Term passes = filter ? TRY(read_filter(filter)) : all_of({});
  const Node argument = call["args"].first();
  const bool is_count = call["funcname"].last_name() == "count";
  const bool counts_rows = is_count && (call["agg_star"] || argument["A_Const"]["ival"]);
  const Term value = counts_rows ? zero : TRY(read_attribute(argument));
  const Term counts = query_.rows.may_be_null(value) ? all_of({passes, not_null(value)}) : passes;
  const Term count = derive(Op::kTotal, "bigint", {choose(counts, constant("1", "bigint"), zero)});
  if (is_count) return count;

  const SourceColumn& column = query_.rows.source_of(value);
  // The total of no values is null.
  const Term is_of_nothing = compare(count, "=", zero);
  if (model_.has_views) {
    const Term total = TRY(read_view_total(expression, value, passes));
    query_.aliases.push_back(
        {alias.empty() ? column.name + "_" + call["funcname"].last_name() : alias, total});
    return choose(is_of_nothing, {}, total);
  }
  if (!column.type.scale || *column.type.scale > 18) {
    return refuse(
        expression,
        fmt::format("A counter holds a whole number, and {} is of type {}.", column.name, column.type.sql),
        {"Give it a fixed scale, such as numeric(12, 2), which is then counted in hundredths.",
         "Ask for the rows, and add them up in the application."});
  }
  const int scale = *column.type.scale;
  const Term whole = value.type == "decimal" ? derive(Op::kScale, "bigint", {value}, scale) : value;
  const Term sum = derive(Op::kTotal, "bigint", {choose(counts, whole, zero)});
  const std::string factor = scale == 0 ? "" : "_x1" + std::string(static_cast<std::size_t>(scale), '0');
  query_.aliases.push_back({(alias.empty() ? column.name + "_sum" : alias) + factor, sum});
  return choose(is_of_nothing, {},
                value.type == "decimal" ? derive(Op::kScale, "decimal", {sum}, -scale) : sum);
}

/// sum, min, max or avg, as a view keeps it.
Result<Term> QueryReader::read_view_total(Node call, const Term& value, const Term& filter) {
  const std::string function = call.fields()["funcname"].last_name();
  std::string type = value.type;
  if (function == "min" || function == "max") {
    TRY(check_key(call, value, true));
  } else if (!is_assignable("int", type)) {
    return unhandled(call, fmt::format("{} of the type {}", function, type));
  } else if (function == "avg" || type == "float") {
    type = "double";
  } else if (type.ends_with("int")) {
    type = "bigint";
  }
  Term total = derive(Op::kTotal, type, {choose(filter, value, {})});
  if (function != "sum") total.text = function;
  return total;
}

/// A total is kept when a row is written, so it cannot be of whichever range or list is asked for later.
/// There is one for each value in that, and the application adds them up.
Result<> QueryReader::add_spanned_groups(Node select, Terms& groups) {
  Terms spanned = query_.range;
  for (const Equality& equality : query_.equalities) {
    if (equality.is_list) spanned.push_back(equality.attribute);
  }
  if (has_all(groups, spanned)) return {};
  const Terms totals = parts(mapped(query_.outputs, &NamedTerm::term), Op::kTotal);
  if (std::ranges::any_of(totals, [](const Term& total) { return !total.text.empty(); })) {
    const std::string columns = query_.rows.describe(without(spanned, groups));
    return refuse(
        select["whereClause"],
        fmt::format("There is a total for each value of {}, and only counts and sums can be added up.",
                    columns),
        {fmt::format("Group by {} too, and put the groups together in the application.", columns),
         "Ask for the rows themselves."});
  }
  coarser_groups_ = groups;
  is_sorted_afterwards_ = true;
  query_.is_one_total = false;
  add_each_once(groups, spanned);
  return {};
}

Result<> QueryReader::read_groups(Node select) {
  const Terms outputs = mapped(query_.outputs, &NamedTerm::term);
  const bool has_totals = std::ranges::any_of(outputs, is_total);
  query_.is_grouped = has_totals || select["groupClause"] || select["distinctClause"];
  query_.is_one_total = has_totals && !select["groupClause"];
  if (extreme_ && (query_.is_grouped || parts(mapped(answer_, &NamedTerm::term), Op::kColumn).size() > 1)) {
    return refuse(select["targetList"],
                  "Groups and totals are kept in counters, which cannot keep a least or a greatest value.",
                  {"Ask for the min or the max of one group, alone, in a query of its own."});
  }
  if (!query_.is_grouped) return {};
  const auto is_computed = [&](const NamedTerm& output) { return !fetched_term(output.term); };
  if (select["distinctClause"] && std::ranges::any_of(answer_, is_computed))
    return unhandled(select["targetList"], "DISTINCT on an expression");
  if (select["distinctClause"] && (has_totals || select["groupClause"]))
    return unhandled(select, "DISTINCT on groups");
  Terms groups;
  for (const Node item : select["groupClause"].items())
    add_once(groups, TRY(read_output_reference(item, false)));
  // SQL allows any other output only if the groups determine it, so grouping by it too changes nothing.
  for (const Term& output : outputs) {
    if (!is_total(output)) add_once(groups, output);
  }
  if (std::ranges::any_of(groups, is_total) || (query_.is_one_total && !groups.empty()))
    return invalid_at(statement_.place, "GROUP BY must name every output but the totals");

  TRY(add_spanned_groups(select, groups));
  std::vector<const SourceTable*> tables{query_.rows.root};
  for (const Join& join : query_.rows.joins) {
    if (!add_once(tables, join.table) && !model_.has_views)
      return unhandled(select["fromClause"], "Grouping with one table joined twice");
  }
  for (const Term& group : without(groups, mapped(query_.equalities, &Equality::attribute))) {
    TRY(check_key(select["groupClause"], group, false));
    add_each_once(query_.groups, as_key(query_.rows, group));
  }
  return {};
}

/// An item of GROUP BY or ORDER BY, which may give an output's name or number.
Result<Term> QueryReader::read_output_reference(Node expression, bool prefers_output) {
  const auto stored = [&](const NamedTerm& output) -> Result<Term> {
    if (const Term* term = fetched_term(output.term)) return *term;
    return unhandled(expression, "Sorting or grouping by an expression");
  };
  if (expression["A_Const"]) {
    const auto number =
        parse_integer<std::size_t>(statement_.literal(expression.fields()).value_or("")).value_or(0);
    if (number == 0 || number > answer_.size())
      return invalid_at(statement_.place_of(expression), "the query has no output with that number");
    return stored(answer_[number - 1]);
  }
  const Names words = expression["ColumnRef"]["fields"].names();
  if (words.size() == 1 && (prefers_output || !find_by(scope_, words[0], &NamedTerm::name))) {
    if (const NamedTerm* output = find_by(answer_, words[0], &NamedTerm::name)) return stored(*output);
  }
  if (is_call(expression, "min", 1) || is_call(expression, "max", 1))
    return unhandled(expression, "Sorting by a least or a greatest value");
  return read_output(expression, "");
}

Result<> QueryReader::read_order(Node select) {
  if (extreme_) {
    if (select["limitCount"] || select["limitOffset"])
      return unhandled(select, "LIMIT or OFFSET on min or max");
    query_.rows.require(extreme_->attribute);
    return add_order(select["targetList"], *extreme_);
  }
  if (existence_) return {};
  for (const Node item : select["sortClause"].items()) {
    const Node sort = item.fields();
    if (sort["useOp"]) return unhandled(item, "ORDER BY with USING");
    const Term attribute = TRY(read_output_reference(sort["node"], true));
    if (is_total(attribute)) {
      return refuse(item,
                    fmt::format("Rows lie in the order of their key, and a {} cannot be part of a key.",
                                model_.has_views ? "total" : "counter"),
                    {"Drop ORDER BY and LIMIT, and sort the groups in the application.",
                     "Have a job copy the totals, now and then, into a table of ranks."});
    }
    const bool is_descending = sort["sortby_dir"].text() == "SORTBY_DESC";
    const std::string nulls = sort["sortby_nulls"].text();
    TRY(add_order(item, {attribute, is_descending,
                         nulls == "SORTBY_NULLS_DEFAULT" ? is_descending : nulls == "SORTBY_NULLS_FIRST"}));
  }
  return {};
}

Result<> QueryReader::add_order(Node where, const SortItem& item) {
  const auto& [attribute, is_descending, are_nulls_first] = item;
  if (find_by(sort_items_, attribute, &SortItem::attribute)) return {};
  sort_items_.push_back(item);
  const Equality* equality = find_by(query_.equalities, attribute, &Equality::attribute);
  if ((equality && !equality->is_list) || find_by(query_.filters, attribute, &Equality::attribute)) return {};
  TRY(check_key(where, attribute, true));
  const bool is_grouped_by = coarser_groups_
                                 ? has(*coarser_groups_, attribute)
                                 : equality || has_all(query_.groups, as_key(query_.rows, attribute));
  if (query_.is_grouped && !is_grouped_by)
    return unhandled(where, "ORDER BY what is not in GROUP BY", {"Add it to GROUP BY."});
  if (is_sorted_afterwards_) return {};
  // What the rows of one partition are sorted by so far.
  Terms sorted;
  for (const Sort& sort : query_.order) add_once(sorted, behind_null_guard(sort.term));
  sorted = without(sorted, mapped(query_.equalities, &Equality::attribute));
  if (has(sorted, attribute)) return {};
  // Rows in the order of a time are in the order of its days too.
  if (!equality && sorted.empty() && query_.range.size() == 1 && query_.range[0].op == Op::kPeriod &&
      query_.range[0].of[0] == attribute)
    query_.order.push_back({sorted.emplace_back(query_.range[0]), is_descending});
  if (!equality && sorted.size() < query_.range.size() && query_.range[sorted.size()] != attribute) {
    if (!query_.equalities.empty()) {
      is_sorted_afterwards_ = true;
      query_.order.clear();
      return {};
    }
    const std::string range = query_.rows.describe(query_.range);
    const std::string order = query_.rows.describe(attribute);
    return refuse(
        where,
        fmt::format("A range of {} needs the rows in that order, so they cannot lie by {}.", range, order),
        {fmt::format("ORDER BY {}, and sort the answer in the application.", range),
         fmt::format("Keep the order, and apply the range of {} in the application.", range),
         "If the bound never changes, write it as a constant: only rows that match are then copied."});
  }
  for (const Term& term : as_key(query_.rows, attribute))
    query_.order.push_back({term, term.op == Op::kIsNull ? are_nulls_first : is_descending});
  return {};
}

Result<> QueryReader::read_limit(Node limit) {
  if (!limit) return {};
  if (mentions_subquery(limit)) return unhandled(limit, "A subquery");
  const Term count = read_given(limit, "int", "limit");
  if (count.op == Op::kConstant && parse_integer<std::int32_t>(count.text).value_or(0) < 1)
    return unhandled(limit, "A LIMIT that is not from 1 to 2147483647");
  if (count.op != Op::kNull) query_.limit = count;
  return {};
}

}  // namespace sibila::design

// WHERE: what is compared with a parameter goes into the key, and what is not is applied when writing.
#include <map>

#include "base/text.h"
#include "base/time_zone.h"
#include "design/model/lists.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

struct Comparison {
  std::string mirrored;
  std::string opposite;
};

const std::map<std::string, Comparison>& comparisons() {
  static const std::map<std::string, Comparison> all{{"=", {"=", "<>"}}, {"<>", {"<>", "="}},
                                                     {"<", {">", ">="}}, {"<=", {">=", ">"}},
                                                     {">", {"<", "<="}}, {">=", {"<=", "<"}}};
  return all;
}

Node without_casts(Node node) {
  while (node["TypeCast"]) node = node.fields()["arg"];
  return node;
}

/// $1, or a name that sqlc's ways give: @name, sqlc.arg(name) and sqlc.slice(name).
std::optional<std::string> parameter_name(Node node) {
  node = without_casts(node);
  const Node fields = node.fields();
  if (node["ParamRef"]) return "$" + fields["number"].text();
  const bool is_at = node["A_Expr"] && fields["name"].last_name() == "@" && !fields["lexpr"];
  const Names function = fields["funcname"].names();
  if (!is_at && (function.size() != 2 || function[0] != "sqlc")) return std::nullopt;
  const Node name = without_casts(is_at ? fields["rexpr"] : fields["args"].first());
  return "@" +
         (name["ColumnRef"] ? name.fields()["fields"].last_name() : name.fields()["sval"]["sval"].text());
}

bool mentions_column(Node node) {
  if (parameter_name(node)) return false;
  return node["ColumnRef"] || std::ranges::any_of(node.items(), mentions_column);
}

bool mentions_subquery(Node node) {
  return node["SubLink"] || std::ranges::any_of(node.items(), mentions_subquery);
}

bool is_literal(Node node) {
  const Node value = without_casts(node)["A_Const"];
  const bool reads_clock = node["TypeCast"] && has(Names{"now", "today", "yesterday", "tomorrow"},
                                                   to_lower(value["sval"]["sval"].text()));
  return value && !reads_clock;
}

/// The items of a list, an array or a row; or the node alone.
std::vector<Node> members_of(Node node) {
  const Node bare = without_casts(node);
  if (bare["List"]) return bare.fields()["items"].items();
  if (bare["A_ArrayExpr"]) return bare.fields()["elements"].items();
  if (bare["RowExpr"]) return bare.fields()["args"].items();
  return {node};
}

/// Whether it has a value that is known only when the query is asked.
bool is_given(Node side) {
  return std::ranges::any_of(members_of(side),
                             [](Node one) { return !mentions_column(one) && !is_literal(one); });
}

bool depends_on_asking(Node condition) {
  const Node fields = condition.fields();
  if (condition["BoolExpr"]) return std::ranges::any_of(fields["args"].items(), depends_on_asking);
  if (condition["A_Expr"]) return is_given(fields["rexpr"]) || (fields["lexpr"] && is_given(fields["lexpr"]));
  return fields["arg"] && is_given(fields["arg"]);
}

bool is_call(Node node, std::string_view name, std::size_t arguments) {
  const Node call = node["FuncCall"];
  return call["funcname"].last_name() == name && call["args"].items().size() == arguments;
}

/// Whether a cast to `type_name` leaves each value of `type` as it is.
bool changes_nothing(Node type_name, const SourceType& type) {
  if (type_name["typmods"] || type_name["arrayBounds"]) return false;
  const std::string target = type_name["names"].last_name();
  return target == type.sql || has_all(Names{"text", "varchar"}, Names{target, type.sql});
}

std::string string_literal(Node node) {
  return without_casts(node)["A_Const"]["sval"]["sval"].text();
}

}  // namespace

Result<> QueryReader::read_condition(Node condition) {
  if (mentions_subquery(condition))
    return unhandled(condition, "A subquery", {"Write it as a join, or as a query of its own."});
  if (!depends_on_asking(condition)) {
    add_each_once(query_.rows.conditions, conjuncts(TRY(read_filter(condition, false))));
    return {};
  }
  if (condition["A_Expr"]) return read_restriction(condition);
  return refuse(condition, "A key has one address. It cannot serve OR, NOT or a test of a parameter itself.",
                {"Write one query for each case, and merge the answers in the application.",
                 "For several values of one column, write IN."});
}

Result<Names> QueryReader::equated_columns() {
  Names columns;
  for (const Conjunct& conjunct : conjuncts_) {
    const Node comparison = conjunct.node["A_Expr"];
    if (comparison["name"].last_name() != "=" ||
        !has(Names{"AEXPR_OP", "AEXPR_IN", "AEXPR_OP_ANY"}, comparison["kind"].text()))
      continue;
    const bool is_mirrored = !mentions_column(comparison["lexpr"]);
    if (!is_mirrored && mentions_column(comparison["rexpr"])) continue;
    for (const Node member : members_of(comparison[is_mirrored ? "rexpr" : "lexpr"])) {
      if (!member["ColumnRef"]) continue;
      const Term column = TRY(find_column(member, conjunct.scope));
      columns.push_back(column.text);
    }
  }
  return columns;
}

Result<> QueryReader::read_restriction(Node condition) {
  const Node comparison = condition.fields();
  const std::string kind = comparison["kind"].text();
  std::string name = comparison["name"].last_name();
  Node left = comparison["lexpr"];
  Node right = comparison["rexpr"];
  if (kind == "AEXPR_OP" && comparisons().contains(name) && !mentions_column(left)) {
    std::swap(left, right);
    name = comparisons().at(name).mirrored;
  }
  if (!mentions_column(left) || mentions_column(right))
    return unhandled(condition, "A condition that has not a column on one side and values on the other");
  if (kind == "AEXPR_BETWEEN") {
    TRY(add_bound(left, ">=", members_of(right)[0]));
    return add_bound(left, "<=", members_of(right)[1]);
  }
  if (name == "=" && (kind == "AEXPR_IN" || kind == "AEXPR_OP_ANY"))
    return add_equality(condition, TRY(read_attribute(left)), right, true);
  if (kind != "AEXPR_OP" || name == "<>" || !comparisons().contains(name)) {
    return refuse(condition,
                  "A key finds a value or a range of values. It cannot find all but one, or search in them.",
                  {"For a prefix, ask for a range: name >= $1 AND name < $2.",
                   "Leave this condition out, and apply it to the answer in the application.",
                   "For a search, keep a search engine beside the database."});
  }
  if (name != "=") return add_bound(left, name, right);
  const std::vector<Node> attributes = members_of(left);
  const std::vector<Node> values = members_of(right);
  if (attributes.size() != values.size())
    return unhandled(condition, "A comparison of rows of unlike lengths");
  for (std::size_t i = 0; i < attributes.size(); ++i)
    TRY(add_equality(condition, TRY(read_attribute(attributes[i])), values[i], false));
  return {};
}

Result<> QueryReader::add_equality(Node comparison, const Term& attribute, Node values, bool is_list) {
  TRY(check_key(comparison, attribute, false));
  if (find_by(query_.equalities, attribute, &Equality::attribute) || has(query_.range, attribute))
    return unhandled(comparison, "A second condition on a column that is compared by equality");
  const std::string name = query_.rows.source_of(attribute).name;
  const auto given = [&](Node value) { return read_given(value, attribute.type, name); };
  const std::vector<Node> members = members_of(values);
  const bool is_slice = without_casts(members[0])["FuncCall"]["funcname"].last_name() == "slice";
  const bool is_spelled_out = (values["List"] && !is_slice) || without_casts(values)["A_ArrayExpr"];
  const std::string list_type = "list<" + attribute.type + ">";
  query_.equalities.push_back({attribute,
                               !is_list         ? given(values)
                               : is_spelled_out ? derive(Op::kList, list_type, mapped(members, given))
                                                : read_given(members[0], list_type, name),
                               is_list});
  return {};
}

Result<> QueryReader::add_bound(Node left, std::string comparison, Node right) {
  Terms attributes;
  for (const Node member : members_of(left)) {
    const Term attribute = TRY(read_attribute(member));
    TRY(check_key(left, attribute, true));
    if (find_by(query_.equalities, attribute, &Equality::attribute) || !add_once(attributes, attribute))
      return unhandled(left, "A second condition on a column that is compared by equality");
    if (attributes.size() > 1 && query_.rows.may_be_null(attribute))
      return unhandled(left, "A comparison of rows with a column that may be null");
  }
  if (!query_.range.empty() && query_.range != attributes) {
    const std::string first = query_.rows.describe(query_.range);
    const std::string second = query_.rows.describe(attributes);
    return refuse(
        left,
        fmt::format("Rows lie in one order, so there can be a range of {} or of {}, not both.", first,
                    second),
        {fmt::format("Keep the range of {}, and apply that of {} in the application.", first, second),
         "Store one of them in bands, and ask for a band by equality."});
  }
  const std::vector<Node> values = members_of(right);
  const bool is_repeated = std::ranges::any_of(
      query_.bounds, [&](const Bound& bound) { return bound.comparison[0] == comparison[0]; });
  if (is_repeated || values.size() != attributes.size())
    return unhandled(left, "A second bound on the same side");
  query_.range = attributes;
  const std::string side = comparison[0] == '>' ? "_from" : "_to";
  Bound& bound = query_.bounds.emplace_back(Bound{std::move(comparison)});
  for (std::size_t i = 0; i < values.size(); ++i)
    bound.values.push_back(
        read_given(values[i], attributes[i].type, query_.rows.source_of(attributes[i]).name + side));
  return {};
}

Term QueryReader::read_given(Node value, const std::string& type, const std::string& name_if_computed) {
  if (is_literal(value)) {
    const std::optional<std::string> text = statement_.literal(without_casts(value).fields());
    if (!text) return {.type = type};
    if (type == "boolean")
      return constant(has(Names{"t", "true", "y", "yes", "on", "1"}, to_lower(*text)) ? "true" : "false",
                      type);
    return constant(*text, type.ends_with("int") && !parse_integer<std::int64_t>(*text) ? "decimal" : type);
  }
  if (is_call(value, "lower", 1))
    return derive(Op::kLower, type, {read_given(value.fields()["args"].first(), type, name_if_computed)});
  std::optional<std::string> name = parameter_name(value);
  if (!name) name = computed_.emplace_back(unused_name(":" + name_if_computed, computed_));
  return {.op = Op::kParameter, .type = type, .text = *name};
}

/// NOT goes down to the comparisons, where "unknown" and "false" may be taken as one.
Result<Term> QueryReader::read_filter(Node condition, bool is_negated) {
  const Node fields = condition.fields();
  if (condition["A_Expr"]) return read_comparison_filter(condition, is_negated);
  if (condition["BoolExpr"]) {
    const std::string op = fields["boolop"].text();
    Terms operands;
    for (const Node operand : fields["args"].items())
      operands.push_back(TRY(read_filter(operand, is_negated != (op == "NOT_EXPR"))));
    return (op == "OR_EXPR") == is_negated ? all_of(operands) : any_of(operands);
  }
  if (condition["NullTest"] || condition["BooleanTest"]) {
    const Term value = TRY(read_attribute(fields["arg"]));
    const std::string test = fields[condition["NullTest"] ? "nulltesttype" : "booltesttype"].text();
    const Term holds =
        test.ends_with("TRUE") || test.ends_with("FALSE")
            ? compare(value, "=", constant(test.ends_with("TRUE") ? "true" : "false", "boolean"))
            : is_null(value);
    return test.contains("NOT") == is_negated ? holds : negation(holds);
  }
  const Term truth = constant(is_negated ? "false" : "true", "boolean");
  if (statement_.literal(condition["A_Const"]) == truth.text) return all_of({});
  return compare(TRY(read_attribute(condition)), "=", truth);
}

Result<Term> QueryReader::read_comparison_filter(Node condition, bool is_negated) {
  const Node comparison = condition.fields();
  const std::string kind = comparison["kind"].text();
  const std::string name = comparison["name"].last_name();
  const Node left = comparison["lexpr"];
  const std::vector<Node> values = members_of(comparison["rexpr"]);
  if (kind == "AEXPR_LIKE")
    return read_simple_filter(left, (name == "~~") == is_negated ? "not like" : "like", comparison["rexpr"]);
  if (kind == "AEXPR_BETWEEN" || kind == "AEXPR_NOT_BETWEEN") {
    const bool is_outside = (kind == "AEXPR_BETWEEN") == is_negated;
    const Terms ends{TRY(read_simple_filter(left, is_outside ? "<" : ">=", values[0])),
                     TRY(read_simple_filter(left, is_outside ? ">" : "<=", values[1]))};
    return is_outside ? any_of(ends) : all_of(ends);
  }
  const bool is_list =
      kind == "AEXPR_IN" || (kind == "AEXPR_OP_ANY" && without_casts(comparison["rexpr"])["A_ArrayExpr"]);
  if ((kind != "AEXPR_OP" && !is_list) || !comparisons().contains(name) || (!is_list && values.size() != 1))
    return unhandled(condition, "This kind of comparison");
  Terms tests;
  for (const Node value : values)
    tests.push_back(
        TRY(read_simple_filter(left, is_negated ? comparisons().at(name).opposite : name, value)));
  return (kind == "AEXPR_IN" && name == "<>") == is_negated ? any_of(tests) : all_of(tests);
}

Result<Term> QueryReader::read_simple_filter(Node left, const std::string& comparison, Node right) {
  // Programs that build their SQL often start with WHERE 1 = 1.
  const std::optional<std::string> left_text =
      left["A_Const"] ? statement_.literal(left.fields()) : std::nullopt;
  if (comparison == "=" && left_text && right["A_Const"] && left_text == statement_.literal(right.fields()))
    return all_of({});
  const bool is_mirrored = is_literal(left);
  const Term attribute = TRY(read_attribute(is_mirrored ? right : left));
  const Node other = is_mirrored ? left : right;
  const Term value = is_literal(other) ? read_given(other, attribute.type, "") : TRY(read_attribute(other));
  const bool is_ordering = comparison != "<>" && (comparison[0] == '<' || comparison[0] == '>');
  if (is_ordering) TRY(check_key(left, attribute, true));
  return is_mirrored ? compare(value, comparison, attribute) : compare(attribute, comparison, value);
}

Result<Term> QueryReader::read_attribute(Node expression) {
  if (expression["ColumnRef"]) return settled(TRY(find_column(expression, scope_)));
  const Node fields = expression.fields();
  const std::vector<Node> arguments = fields["args"].items();
  if (is_call(expression, "lower", 1)) {
    const Term text = TRY(read_attribute(arguments[0]));
    if (text.type == "text") return derive(Op::kLower, "text", {text});
  }
  const bool is_cast = expression["TypeCast"] && fields["typeName"]["names"].last_name() == "date";
  if (expression["TypeCast"] && !is_cast) {
    Term value = TRY(read_attribute(fields["arg"]));
    if (value.op != Op::kPeriod && changes_nothing(fields["typeName"], query_.rows.source_of(value).type))
      return value;
  }
  const bool is_date = is_cast || is_call(expression, "date", 1);
  const Node time = is_cast ? fields["arg"] : is_date ? arguments[0] : expression;
  if (is_call(time, "date_trunc", 2)) {
    const std::vector<Node> unit_and_time = time.fields()["args"].items();
    const std::optional<Period::Unit> unit = Period::parse_unit(string_literal(unit_and_time[0]));
    if (unit)
      return read_period(unit_and_time[1], is_date ? std::max(*unit, Period::Unit::kDay) : *unit, is_date);
  } else if (is_date) {
    return read_period(time, Period::Unit::kDay, true);
  }
  return unhandled(
      expression, "An expression other than a column, its date, date_trunc or lower",
      {"Use the columns themselves, and work it out in the application.", "Make it a column of the table."});
}

Result<Term> QueryReader::read_period(Node time, Period::Unit unit, bool is_date) {
  Period period{.unit = unit};
  const bool has_zone = is_call(time, "timezone", 2);
  if (has_zone) {
    const std::vector<Node> zone_and_time = time.fields()["args"].items();
    period.zone = string_literal(zone_and_time[0]);
    if (!find_time_zone(period.zone))
      return unhandled(time, "A time zone that is not a name such as 'America/Lima'");
    time = zone_and_time[1];
  }
  const Term source = TRY(read_attribute(time));
  if (!source.is_time()) return unhandled(time, "The date of what is not a time");
  if (has_zone &&
      (!is_date || source.op != Op::kColumn || query_.rows.source_of(source).type.sql != "timestamptz"))
    return unhandled(time, "AT TIME ZONE, except on a timestamptz that is then cast to a date,");
  if (is_date && source.type == "date" && unit == Period::Unit::kDay) return source;
  Term start = period_of(source, period);
  start.type = is_date ? "date" : "timestamp";
  return start;
}

Result<> QueryReader::check_key(Node where, const Term& attribute, bool needs_order) {
  const SourceColumn& column = query_.rows.source_of(attribute);
  if (!column.type.can_be_key) {
    return refuse(
        where, fmt::format("{} is of type {}, which cannot be part of a key.", column.name, column.type.sql),
        {"Keep the part that is asked for in a column of its own, as text or a number."});
  }
  if (needs_order && !column.type.keeps_order && attribute.op != Op::kLower) {
    return refuse(
        where,
        fmt::format("{} is of type {}, which CQL would sort in another order.", column.name, column.type.sql),
        {"Add a number or a text that sorts as it should.", "Sort in the application."});
  }
  return {};
}

}  // namespace sibila::design

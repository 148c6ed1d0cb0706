#include "design/sql/expression.h"

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {

namespace {

/// Whether a cast of a literal or a parameter rounds a number or cuts a time or a text, and so does more than
/// say its type.
bool has_lossy_cast(Node node) {
  const Node cast = node["TypeCast"];
  if (!cast) return false;
  const std::string target = cast["typeName"]["names"].last_name();
  const Node operand = cast["arg"];
  const std::string source = operand["TypeCast"]["typeName"]["names"].last_name();
  const bool is_fraction = operand["A_Const"]["fval"]["fval"].text().contains('.') || source == "numeric" ||
                           source.starts_with("float");
  const bool has_time =
      operand["A_Const"]["sval"]["sval"].text().contains(':') || source.starts_with("timestamp");
  const bool has_size = cast["typeName"]["typmods"] && !operand["A_Const"]["isnull"];
  return has_size || (is_fraction && has(Names{"int2", "int4", "int8"}, target)) ||
         (has_time && target == "date") || has_lossy_cast(operand);
}

bool names_a_moving_time(Node node) {
  return has(Names{"now", "today", "yesterday", "tomorrow"},
             to_lower(without_casts(node)["A_Const"]["sval"]["sval"].text()));
}

}  // namespace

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

std::optional<std::string> parameter_name(Node node) {
  if (has_lossy_cast(node)) return std::nullopt;
  node = without_casts(node);
  const Node fields = node.fields();
  if (node["ParamRef"])
    return fields["parameter"] ? "@" + fields["parameter"].text() : "$" + fields["number"].text();
  // To the parser, @ is an operator that binds loosely: @n + 1 is @(n + 1), which is no parameter.
  const bool is_at = node["A_Expr"] && fields["name"].last_name() == "@" && !fields["lexpr"] &&
                     without_casts(fields["rexpr"])["ColumnRef"];
  const Names function = fields["funcname"].names();
  if (!is_at && (function.size() != 2 || function[0] != "sqlc" || function[1] == "embed"))
    return std::nullopt;
  const Node name = without_casts(is_at ? fields["rexpr"] : fields["args"].first());
  return "@" +
         (name["ColumnRef"] ? name.fields()["fields"].last_name() : name.fields()["sval"]["sval"].text());
}

std::vector<Node> conjunct_nodes(Node condition) {
  if (!condition) return {};
  if (condition["BoolExpr"]["boolop"].text() != "AND_EXPR") return {condition};
  std::vector<Node> all;
  for (const Node operand : condition.fields()["args"].items())
    std::ranges::copy(conjunct_nodes(operand), std::back_inserter(all));
  return all;
}

bool mentions_column(Node node) {
  if (parameter_name(without_casts(node))) return false;
  return node["ColumnRef"] || std::ranges::any_of(node.items(), mentions_column);
}

bool mentions_subquery(Node node) {
  return node["SubLink"] || std::ranges::any_of(node.items(), mentions_subquery);
}

bool mentions_call(Node node) {
  return node["FuncCall"] || std::ranges::any_of(node.items(), mentions_call);
}

bool mentions_chance(Node node) {
  const std::string function = node["FuncCall"]["funcname"].last_name();
  return function.contains("random") || function.starts_with("uuid_generate") || function == "nextval" ||
         std::ranges::any_of(node.items(), mentions_chance);
}

bool is_aggregate(Node node) {
  const Node call = node["FuncCall"];
  return call["over"] || call["agg_star"] ||
         has(Names{"count", "sum", "min", "max", "avg"}, call["funcname"].last_name());
}

bool mentions_aggregate(Node node) {
  if (node["SubLink"]) return false;
  return is_aggregate(node) || std::ranges::any_of(node.items(), mentions_aggregate);
}

Names mentioned_columns(Node node) {
  if (node["ColumnRef"]) return {node["ColumnRef"]["fields"].last_name()};
  Names names;
  for (const Node item : node.items()) add_each_once(names, mentioned_columns(item));
  return names;
}

std::string output_name(Node expression) {
  const Node fields = expression.fields();
  if (expression["TypeCast"]) return output_name(fields["arg"]);
  if (expression["CoalesceExpr"]) return "coalesce";
  if (expression["CaseExpr"]) return "case";
  if (fields["subLinkType"].text() == "EXISTS_SUBLINK") return "exists";
  if (const Node item = fields["subselect"].fields()["targetList"].first()) return item_name(item);
  const std::string name = fields[expression["ColumnRef"] ? "fields" : "funcname"].last_name();
  return name.empty() ? "?column?" : name;
}

std::string item_name(Node item) {
  const Node fields = item.fields();
  return fields["name"] ? fields["name"].text() : output_name(fields["val"]);
}

bool is_moving_time(Node node, const std::string& type) {
  return has(Names{"timestamp", "date", "time"}, type) && names_a_moving_time(node);
}

Node cast_of_given(Node value) {
  // To the parser, @day::date is @(day::date).
  return (value["A_Expr"] && parameter_name(value) ? value.fields()["rexpr"] : value)["TypeCast"];
}

bool is_literal(Node node) {
  const Node value = without_casts(node)["A_Const"];
  const bool reads_clock = node["TypeCast"] && names_a_moving_time(node);
  return value && !reads_clock && !has_lossy_cast(node);
}

std::vector<Node> members_of(Node node) {
  const Node bare = without_casts(node);
  if (bare["List"]) return bare.fields()["items"].items();
  if (bare["A_ArrayExpr"]) return bare.fields()["elements"].items();
  if (bare["RowExpr"]) return bare.fields()["args"].items();
  return {node};
}

bool is_call(Node node, std::string_view name, std::size_t arguments) {
  const Node call = node["FuncCall"];
  return call["funcname"].last_name() == name && call["args"].items().size() == arguments;
}

bool is_the_present(Node value) {
  if (value["TypeCast"]) return is_the_present(value.fields()["arg"]);
  const std::string function = value["FuncCall"]["funcname"].last_name();
  if (function == "timezone") return std::ranges::any_of(value.fields()["args"].items(), is_the_present);
  return value["SQLValueFunction"] ||
         has(Names{"now", "clock_timestamp", "statement_timestamp", "transaction_timestamp"}, function);
}

}  // namespace sibila::design

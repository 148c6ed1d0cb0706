#include "design/sql/expression.h"

#include "base/text.h"
#include "design/model/lists.h"

namespace sibila::design {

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

// Conditions with no parameter, which are applied when writing.
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"

namespace sibila::design {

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

}  // namespace sibila::design

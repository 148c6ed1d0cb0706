#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/expression_reader.h"

namespace sibila::design {

Operands operands_of_row(StatementReader& reader, const SourceTable& table,
                         std::function<Result<Term>(Node)> read) {
  const auto check = [&reader, &table](Node where, const Term& column, bool needs_order) {
    return reader.check_comparable(where, *table.find(column.text), needs_order);
  };
  return {std::move(read), check, [&table](const Term& column) { return table.find(column.text); }};
}

/// NOT goes down to the comparisons, where "unknown" and "false" may be taken as one.
Result<Term> ExpressionReader::read_condition(Node condition, bool is_negated) {
  const Node fields = condition.fields();
  if (condition["A_Expr"] && !parameter_name(condition)) return read_operator(condition, is_negated);
  if (condition["BoolExpr"]) {
    const std::string op = fields["boolop"].text();
    Terms operands;
    for (const Node operand : fields["args"].items())
      operands.push_back(TRY(read_condition(operand, is_negated != (op == "NOT_EXPR"))));
    return (op == "OR_EXPR") == is_negated ? all_of(operands) : any_of(operands);
  }
  if (condition["NullTest"] || condition["BooleanTest"]) return read_test(condition, is_negated);
  const Term truth = constant(is_negated ? "false" : "true", "boolean");
  if (reader_.statement().literal(condition["A_Const"]) == truth.text) return all_of({});
  return compare(TRY(read_operand(condition, "boolean")), "=", truth);
}

Result<Term> ExpressionReader::read_operand(Node operand, const std::string& type) {
  return operands_.are_computed ? read_value(operand, type, "value") : operands_.read(operand);
}

Result<Term> ExpressionReader::read_test(Node test, bool is_negated) {
  const bool is_of_null = static_cast<bool>(test["NullTest"]);
  const Term value = TRY(read_operand(test.fields()["arg"], is_of_null ? "" : "boolean"));
  const std::string kind = test.fields()[is_of_null ? "nulltesttype" : "booltesttype"].text();
  const Term holds = kind.ends_with("TRUE") || kind.ends_with("FALSE")
                         ? compare(value, "=", constant(kind.ends_with("TRUE") ? "true" : "false", "boolean"))
                         : is_null(value);
  return kind.contains("NOT") == is_negated ? holds : negation(holds);
}

Result<Term> ExpressionReader::read_operator(Node condition, bool is_negated) {
  const Node comparison = condition.fields();
  const std::string kind = comparison["kind"].text();
  const std::string name = comparison["name"].last_name();
  const Node left = comparison["lexpr"];
  const Node right = comparison["rexpr"];
  const std::vector<Node> values = members_of(right);
  if (kind == "AEXPR_LIKE" || (kind == "AEXPR_ILIKE" && operands_.are_computed))
    return read_match(condition, is_negated);
  if (kind == "AEXPR_BETWEEN" || kind == "AEXPR_NOT_BETWEEN") {
    const bool is_outside = (kind == "AEXPR_BETWEEN") == is_negated;
    const Terms ends{TRY(read_comparison(left, is_outside ? "<" : ">=", values[0])),
                     TRY(read_comparison(left, is_outside ? ">" : "<=", values[1]))};
    return is_outside ? any_of(ends) : all_of(ends);
  }
  if (kind == "AEXPR_DISTINCT" || kind == "AEXPR_NOT_DISTINCT")
    return read_distinctness(left, right, (kind == "AEXPR_DISTINCT") != is_negated);
  Terms tests;
  const std::vector<Node> row = members_of(left);
  if (kind == "AEXPR_OP" && name == "=" && left["RowExpr"] && right["RowExpr"] &&
      row.size() == values.size()) {
    for (std::size_t i = 0; i < row.size(); ++i)
      tests.push_back(TRY(read_comparison(row[i], is_negated ? "<>" : "=", values[i])));
    return is_negated ? any_of(tests) : all_of(tests);
  }
  const bool is_list = kind == "AEXPR_IN" || (kind == "AEXPR_OP_ANY" && without_casts(right)["A_ArrayExpr"]);
  const auto is_slice = [](Node value) { return is_call(without_casts(value), "slice", 1); };
  if (kind == "AEXPR_OP_ANY" && name == "=" && parameter_name(right) && operands_.are_computed)
    return read_membership(left, right, is_negated);
  if ((kind == "AEXPR_OP_ANY" && !is_list) || std::ranges::any_of(values, is_slice))
    return reader_.unhandled(condition, "A comparison with a list of any length", {"Send it for each item."});
  if ((kind != "AEXPR_OP" && !is_list) || !comparisons().contains(name) || (!is_list && values.size() != 1))
    return reader_.unhandled(condition, "This kind of comparison");
  for (const Node value : is_list ? values : std::vector{right})
    tests.push_back(TRY(read_comparison(left, is_negated ? comparisons().at(name).opposite : name, value)));
  return (kind == "AEXPR_IN" && name == "<>") == is_negated ? any_of(tests) : all_of(tests);
}

/// `value = ANY($1)`.
Result<Term> ExpressionReader::read_membership(Node value, Node list, bool is_negated) {
  const Term member = TRY(read_value(value, "", "value"));
  TRY(check_columns(value, {member}, false));
  const Term items = reader_.read_given(list, "list<" + member.type + ">", "list");
  if (!is_negated) return compare(member, "in", items);
  // Not even null is in an empty list.
  return any_of({compare(member, "not in", items), compare(items, "=", derive(Op::kList, items.type, {}))});
}

/// LIKE or ILIKE.
Result<Term> ExpressionReader::read_match(Node match, bool is_negated) {
  const Node fields = match.fields();
  const bool has_not = fields["name"].last_name().starts_with('!');
  const std::string comparison = has_not == is_negated ? "like" : "not like";
  Term test = TRY(read_comparison(fields["lexpr"], comparison, fields["rexpr"]));
  if (test.op != Op::kCompare) return test;
  // SQL matches a char(n) with the spaces that pad it, which CQL's text lacks.
  const Term& pattern = test.of[1];
  const bool passes_over_padding = pattern.op == Op::kConstant && pattern.text.ends_with('%') &&
                                   pattern.text.find_first_of(" _\\") == std::string::npos;
  std::vector<const SourceColumn*> sources = mapped(parts({test.of[0]}, Op::kColumn), operands_.source_of);
  if (operands_.subqueries) add_each_once(sources, operands_.subqueries->sources_of({test.of[0]}));
  for (const SourceColumn* source : sources) {
    if (source && source->type.sql == "bpchar" && !passes_over_padding)
      return reader_.unhandled(match, "A pattern that may meet the spaces after a char(n)");
  }
  if (fields["kind"].text() == "AEXPR_ILIKE") {
    for (Term& side : test.of) side = derive(Op::kLower, "text", {side});
  }
  return test;
}

Result<Term> ExpressionReader::read_distinctness(Node left, Node right, bool is_distinct) {
  if (!operands_.are_computed) return reader_.unhandled(left, "IS DISTINCT FROM");
  const Terms sides = TRY(read_alike({left, right}, "", "value"));
  TRY(check_columns(left, sides, false));
  const Term same =
      any_of({compare(sides[0], "=", sides[1]), all_of({is_null(sides[0]), is_null(sides[1])})});
  return is_distinct ? negation(same) : same;
}

Result<Term> ExpressionReader::read_comparison(Node left, const std::string& comparison, Node right) {
  // Programs that build their SQL often start with WHERE 1 = 1.
  const SqlStatement& statement = reader_.statement();
  const std::optional<std::string> left_text =
      left["A_Const"] ? statement.literal(left.fields()) : std::nullopt;
  if (comparison == "=" && left_text && right["A_Const"] && left_text == statement.literal(right.fields()))
    return all_of({});
  const bool is_ordering = comparison != "<>" && (comparison[0] == '<' || comparison[0] == '>');
  if (!operands_.are_computed) {
    const bool is_mirrored = is_literal(left);
    const Term attribute = TRY(operands_.read(is_mirrored ? right : left));
    const Node other = is_mirrored ? left : right;
    if (is_literal(other) && is_moving_time(other, attribute.type))
      return reader_.unhandled(other, "A time that moves, written as a string",
                               {"Write now() or current_date."});
    const Term value =
        is_literal(other) ? reader_.read_given(other, attribute.type, "") : TRY(operands_.read(other));
    TRY(reader_.check_finite(other, value));
    if (is_ordering) TRY(operands_.check(left, attribute, true));
    return is_mirrored ? compare(value, comparison, attribute) : compare(attribute, comparison, value);
  }
  const Names columns = mentioned_columns(mentions_column(left) ? left : right);
  const Terms sides = TRY(read_alike({left, right}, "", columns.empty() ? "value" : columns[0]));
  TRY(check_columns(left, sides, is_ordering));
  return compare(sides[0], comparison, sides[1]);
}

Result<> ExpressionReader::check_columns(Node where, const Terms& terms, bool needs_order) {
  for (const Term& column : parts(terms, Op::kColumn)) TRY(operands_.check(where, column, needs_order));
  return operands_.subqueries ? operands_.subqueries->check_comparable(where, terms, needs_order)
                              : Result<>();
}

}  // namespace sibila::design

#include "base/text.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/expression_reader.h"
#include "design/sql/type_map.h"

namespace sibila::design {
namespace {

/// A choice repeats its operands, so a term can double with each that is nested.
constexpr std::size_t kMostParts = 2000;

std::size_t count_parts(const Term& term) {
  std::size_t count = 1;
  for (const Term& operand : term.of) count += count_parts(operand);
  return count;
}

/// Each holds the values of those before it.
const Names& number_types() {
  static const Names types{"smallint", "int", "bigint", "decimal", "float", "double"};
  return types;
}

/// The type of a result that may be any of these, or is made from them.
std::string widest_type(const Terms& terms) {
  std::string widest;
  for (const Term& term : terms) {
    const bool is_wider =
        std::ranges::find(number_types(), term.type) > std::ranges::find(number_types(), widest);
    if (widest.empty() || (is_wider && !term.type.empty())) widest = term.type;
  }
  return widest;
}

bool depends_on_rows(Node value) {
  return mentions_column(value) || mentions_aggregate(value) || mentions_subquery(value);
}

/// Of a value that mentions no column, as far as it says. It is otherwise empty.
std::string stated_type(Node value, const SqlStatement& statement) {
  if (const Node cast = cast_of_given(value)) return TypeMap().resolve(cast["typeName"], statement).cql;
  return is_the_present(value) ? "timestamp" : "";
}

bool gives_many_rows(Node value) {
  const std::string function = value["FuncCall"]["funcname"].last_name();
  return function == "unnest" || function.starts_with("generate_s") || function.contains("_elements") ||
         function.ends_with("_to_table") || std::ranges::any_of(value.items(), gives_many_rows);
}

/// The one value of a subquery such as (SELECT 1), which has no other clause.
Node sole_value(Node subquery) {
  const Node select = subquery["subselect"]["SelectStmt"];
  const std::vector<Node> items = select["targetList"].items();
  // Every SELECT has a limitOption and an op too.
  const bool is_bare = subquery["subLinkType"].text() == "EXPR_SUBLINK" && select.items().size() == 3;
  const Node value = items.size() == 1 ? items[0].fields()["val"] : Node();
  return is_bare && !mentions_aggregate(value) ? value : Node();
}

}  // namespace

bool is_assignable(const std::string& from, const std::string& to) {
  return from == to || (from.ends_with("int") && has(number_types(), to));
}

Result<Term> ExpressionReader::bounded(Node where, Term term) {
  if (count_parts(term) > kMostParts) return reader_.unhandled(where, "So large an expression");
  return term;
}

Result<Term> ExpressionReader::read_value(Node value, const std::string& type, const std::string& name) {
  return bounded(value, TRY(read_form(value, type, name)));
}

Result<Term> ExpressionReader::read_form(Node value, const std::string& type, const std::string& name) {
  if (parameter_name(value) || is_literal(value)) return read_given(value, type, name);
  const Node fields = value.fields();
  const std::string kind = fields["kind"].text();
  const std::string sign = fields["name"].last_name();
  if (value["SubLink"] && sole_value(fields)) return read_value(sole_value(fields), type, name);
  if (value["SubLink"])
    return operands_.subqueries ? operands_.subqueries->read_value(value)
                                : reader_.unhandled(value, "A subquery");
  if (value["CoalesceExpr"] || value["MinMaxExpr"] || kind == "AEXPR_NULLIF")
    return read_choice(value, type, name);
  if (value["CaseExpr"]) return read_case(value, type, name);
  if (!depends_on_rows(value)) return read_given(value, type, name);
  if (kind == "AEXPR_OP" && has(Names{"+", "-", "*", "||"}, sign)) return read_arithmetic(value, type, name);
  const bool is_condition = value["BoolExpr"] || value["NullTest"] || value["BooleanTest"] ||
                            (value["A_Expr"] && (kind != "AEXPR_OP" || comparisons().contains(sign)));
  if (is_condition) {
    // It is read twice, and so is each that it holds.
    if (++conditions_as_values_ > kMostParts) return reader_.unhandled(value, "So large an expression");
    const Term if_not_true =
        choose(TRY(read_condition(value, true)), constant("false", "boolean"), {.type = "boolean"});
    return choose(TRY(read_condition(value, false)), constant("true", "boolean"), if_not_true);
  }
  const bool is_lower = is_call(value, "lower", 1);
  if (is_lower || is_call(value, "length", 1) || is_call(value, "char_length", 1)) {
    const Term text = TRY(read_value(fields["args"].first(), "text", name));
    if (text.type == "text")
      return is_lower ? derive(Op::kLower, "text", {text}) : derive(Op::kLength, "int", {text});
  }
  return operands_.read(value);
}

Result<Term> ExpressionReader::read_given(Node value, const std::string& type, const std::string& name) {
  if (gives_many_rows(value)) return reader_.unhandled(value, "A function that gives several rows");
  if (!type.empty() || !is_literal(value)) {
    const Term given = reader_.read_given(value, type, name);
    TRY(reader_.check_finite(value, given));
    return given;
  }
  const Node literal = value["A_Const"];
  if (!literal && !without_casts(value)["A_Const"]["isnull"])
    return reader_.unhandled(value, "A cast of a constant that stands alone");
  return reader_.read_given(value,
                            literal["ival"]      ? "int"
                            : literal["fval"]    ? "decimal"
                            : literal["boolval"] ? "boolean"
                                                 : "text",
                            name);
}

/// The type for those of the values that are given: `type`, unless it is not known or a cast asks for
/// fractions.
std::string ExpressionReader::with_stated_types(const std::vector<Node>& values, std::string type) const {
  for (const Node value : values) {
    const std::string stated = depends_on_rows(value) ? "" : stated_type(value, reader_.statement());
    if (type.empty() || (!stated.ends_with("int") && is_assignable(type, stated))) type = stated;
  }
  return type;
}

Result<Terms> ExpressionReader::read_alike(const std::vector<Node>& values, std::string type,
                                           const std::string& name) {
  Terms terms(values.size());
  for (const bool is_of_rows : {true, false}) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (depends_on_rows(values[i]) == is_of_rows) terms[i] = TRY(read_value(values[i], type, name));
    }
    // What multiplies a whole number, on its way to a column of fractions, may be a fraction.
    const std::string found = widest_type(terms);
    if (!found.empty() && !is_assignable(found, type)) type = found;
    if (is_of_rows) type = with_stated_types(values, type);
  }
  for (const Term& term : terms) {
    if (term.op != Op::kNull && !term.type.empty() && term.type != type &&
        !has_all(number_types(), Names{term.type, type}))
      return reader_.unhandled(values[0], fmt::format("An expression that mixes {} and {}", type, term.type));
  }
  return terms;
}

Result<Term> ExpressionReader::read_arithmetic(Node value, const std::string& type, const std::string& name) {
  const Node fields = value.fields();
  const std::string sign = fields["name"].last_name();
  std::vector<Node> sides{fields["rexpr"]};
  if (fields["lexpr"]) sides.insert(sides.begin(), fields["lexpr"]);
  Terms operands = TRY(read_alike(sides, type, name));
  // JSON is kept as text, but its || is no concatenation.
  TRY(check_columns(value, operands, false));
  const std::string result = widest_type(operands);
  if (sign == "||" ? result != "text" || sides.size() == 1 : !has(number_types(), result))
    return reader_.unhandled(value, fmt::format("{} on the type {}", sign, result),
                             {"Work the value out in the application, and give it as a parameter."});
  if (sides.size() == 1) operands.insert(operands.begin(), constant("0", result));
  return derive(sign == "+"   ? Op::kAdd
                : sign == "-" ? Op::kSubtract
                : sign == "*" ? Op::kMultiply
                              : Op::kConcatenate,
                result, std::move(operands));
}

/// coalesce, greatest, least or nullif.
Result<Term> ExpressionReader::read_choice(Node value, const std::string& type, const std::string& name) {
  const Node fields = value.fields();
  const Terms choices = TRY(read_alike(
      value["A_Expr"] ? std::vector{fields["lexpr"], fields["rexpr"]} : fields["args"].items(), type, name));
  if (!value["CoalesceExpr"]) TRY(check_columns(value, choices, !value["A_Expr"]));
  if (value["A_Expr"]) return choose(compare(choices[0], "=", choices[1]), {}, choices[0]);
  Term chosen = choices.back();
  for (std::size_t i = choices.size() - 1; i-- > 0;) {
    Term gives_way = is_null(choices[i]);
    if (value["MinMaxExpr"])
      gives_way =
          any_of({gives_way, compare(chosen, fields["op"].text() == "IS_GREATEST" ? ">" : "<", choices[i])});
    chosen = TRY(bounded(value, choose(gives_way, chosen, choices[i])));
  }
  if (chosen.op == Op::kIf) chosen.type = widest_type(choices);
  return chosen;
}

Result<Term> ExpressionReader::read_case(Node value, const std::string& type, const std::string& name) {
  const Node fields = value.fields();
  const std::vector<Node> branches = fields["args"].items();
  std::vector<Node> results = mapped(branches, [](Node branch) { return branch.fields()["result"]; });
  if (fields["defresult"]) results.push_back(fields["defresult"]);
  const Terms choices = TRY(read_alike(results, type, name));
  Term chosen = fields["defresult"] ? choices.back() : Term();
  for (std::size_t i = branches.size(); i-- > 0;) {
    const Node test = branches[i].fields()["expr"];
    const Term holds = TRY(fields["arg"] ? read_comparison(fields["arg"], "=", test) : read_condition(test));
    chosen = TRY(bounded(value, choose(holds, choices[i], chosen)));
  }
  if (chosen.op == Op::kIf) chosen.type = widest_type(choices);
  return chosen;
}

}  // namespace sibila::design

#include "design/model/term.h"

#include <array>
#include <map>

#include <fmt/core.h>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/model/words.h"

namespace sibila::design {
namespace {

// In the order of Period::Unit.
constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>({{"second", 1},
                                                                            {"minute", 60},
                                                                            {"hour", 3600},
                                                                            {"day", 86400},
                                                                            {"week", 7 * 86400},
                                                                            {"month", 31 * 86400},
                                                                            {"year", 366 * 86400}});

Term connect(Op op, const Terms& conditions) {
  Terms operands;
  for (const Term& condition : conditions) {
    if (condition.op == op) {
      add_each_once(operands, condition.of);
    } else if (condition.is_true() || condition.is_false()) {
      return condition;
    } else {
      add_once(operands, condition);
    }
  }
  return operands.size() == 1 ? operands.front() : derive(op, "boolean", std::move(operands));
}

bool is_quoted_type(std::string_view type) {
  return has(Names{"text", "timestamp", "date", "time", "inet", "uuid", "blob"}, type);
}

std::string describe_operand(const Term& term) {
  const bool is_compound =
      has(std::array{Op::kAnd, Op::kOr, Op::kIf, Op::kAdd, Op::kSubtract, Op::kMultiply, Op::kConcatenate},
          term.op) &&
      !term.of.empty();
  return is_compound ? "(" + describe(term) + ")" : describe(term);
}

}  // namespace

double Period::seconds() const {
  return static_cast<double>(length) * kUnits.at(static_cast<std::size_t>(unit)).second;
}

std::string_view Period::unit_name() const {
  return kUnits.at(static_cast<std::size_t>(unit)).first;
}

std::string Period::describe() const {
  return counted(static_cast<double>(length), unit_name()) + (zone == "UTC" ? "" : " in " + zone);
}

std::optional<Period::Unit> Period::parse_unit(std::string_view word) {
  if (word.ends_with('s') || word.ends_with('S')) word.remove_suffix(1);
  for (std::size_t i = 0; i < kUnits.size(); ++i) {
    if (equals_ignoring_case(word, kUnits.at(i).first)) return static_cast<Unit>(i);
  }
  return std::nullopt;
}

Term column_term(std::string row, std::string name, std::string type) {
  return {.op = Op::kColumn, .type = std::move(type), .row = std::move(row), .text = std::move(name)};
}

Term constant(std::string text, std::string type) {
  return {.op = Op::kConstant, .type = std::move(type), .text = std::move(text)};
}

Term derive(Op op, std::string type, Terms operands, std::int64_t number) {
  return {.op = op, .type = std::move(type), .number = number, .of = std::move(operands)};
}

Term period_of(Term time, const Period& period) {
  Term start =
      derive(Op::kPeriod, period.unit < Period::Unit::kDay ? "timestamp" : "date", {std::move(time)});
  start.period = period;
  return start;
}

Term compare(Term left, std::string comparison, Term right) {
  if (left.op == Op::kNull || right.op == Op::kNull) return any_of({});
  Term test = derive(Op::kCompare, "boolean", {std::move(left), std::move(right)});
  test.text = std::move(comparison);
  return test;
}

Term is_null(Term value) {
  return value.op == Op::kNull ? all_of({}) : derive(Op::kIsNull, "boolean", {std::move(value)});
}

Term not_null(Term value) {
  return negation(is_null(std::move(value)));
}

Term negation(Term condition) {
  if (condition.is_true()) return any_of({});
  if (condition.is_false()) return all_of({});
  return condition.op == Op::kNot ? condition.of.front()
                                  : derive(Op::kNot, "boolean", {std::move(condition)});
}

Term all_of(const Terms& conditions) {
  return connect(Op::kAnd, conditions);
}

Term any_of(const Terms& conditions) {
  return connect(Op::kOr, conditions);
}

Term choose(Term condition, Term then, Term otherwise) {
  if (condition.is_true() || then == otherwise) return then;
  if (condition.is_false()) return otherwise;
  std::string type = otherwise.type.empty() ? then.type : otherwise.type;
  return derive(Op::kIf, std::move(type), {std::move(condition), std::move(then), std::move(otherwise)});
}

Terms conjuncts(const Term& condition) {
  return condition.op == Op::kAnd ? condition.of : Terms{condition};
}

Term or_placeholder(const Term& value) {
  static const std::map<std::string, std::string> placeholders{
      {"text", ""},           {"blob", "\\x"},
      {"boolean", "false"},   {"timestamp", "1970-01-01 00:00:00+00:00"},
      {"date", "1970-01-01"}, {"time", "00:00:00"},
      {"inet", "0.0.0.0"},    {"uuid", "00000000-0000-0000-0000-000000000000"}};
  const auto found = placeholders.find(value.type);
  return choose(is_null(value), constant(found == placeholders.end() ? "0" : found->second, value.type),
                value);
}

const Term& behind_null_guard(const Term& term) {
  if (term.op == Op::kIsNull) return term.of.front();
  return term.op == Op::kIf && term == or_placeholder(term.of.back()) ? term.of.back() : term;
}

Term replace(const Term& term, const std::function<std::optional<Term>(const Term&)>& replacement) {
  if (std::optional<Term> other = replacement(term)) {
    other->type = term.type;
    return *std::move(other);
  }
  Term result = term;
  for (Term& operand : result.of) operand = replace(operand, replacement);
  Terms& of = result.of;
  switch (term.op) {
    case Op::kIf: return choose(of[0], of[1], of[2]);
    case Op::kIsNull: return is_null(of[0]);
    case Op::kCompare: return compare(of[0], term.text, of[1]);
    case Op::kNot: return negation(of[0]);
    case Op::kAnd: return all_of(of);
    case Op::kOr: return any_of(of);
    default: return result;
  }
}

Term replace_columns(const Term& term, const std::function<Term(const std::string&)>& value_of) {
  return replace(term, [&](const Term& part) {
    return part.op == Op::kColumn ? std::optional(value_of(part.text)) : std::nullopt;
  });
}

Terms parts(const Terms& terms, Op op) {
  Terms found;
  for (const Term& term : terms) add_each_once(found, term.op == op ? Terms{term} : parts(term.of, op));
  return found;
}

bool are_comparable(const std::string& a, const std::string& b) {
  return a == b || (a.ends_with("int") && b.ends_with("int"));
}

Term fitted(Term value, const std::string& type) {
  if (!is_wider_integer(value.type, type)) {
    if (are_comparable(value.type, type)) value.type = type;
    return value;
  }
  const std::int64_t most = type == "int" ? INT32_MAX : INT16_MAX;
  const Term fits = all_of({compare(value, ">=", constant(std::to_string(-most - 1), value.type)),
                            compare(value, "<=", constant(std::to_string(most), value.type))});
  return choose(fits, std::move(value), {.type = type});
}

bool is_wider_integer(const std::string& a, const std::string& b) {
  return a != b && are_comparable(a, b) && (a == "bigint" || b == "smallint");
}

std::string describe(const Term& term) {
  const Names of = mapped(term.of, describe_operand);
  switch (term.op) {
    case Op::kNull: return "null";
    case Op::kConstant: return is_quoted_type(term.type) ? quote(term.text, '\'') : term.text;
    case Op::kColumn: return term.row.empty() ? term.text : term.row + "." + term.text;
    case Op::kParameter: return term.text;
    case Op::kList: return "(" + join(of) + ")";
    case Op::kPeriod: return fmt::format("floor({}, {})", of[0], term.period.describe());
    case Op::kLower: return fmt::format("lower({})", of[0]);
    case Op::kShard: return fmt::format("crc32({}) % {}", join(of), term.number);
    case Op::kScale:
      return fmt::format("{} {} 1{}", of[0], term.number < 0 ? '/' : '*',
                         std::string(static_cast<std::size_t>(std::abs(term.number)), '0'));
    case Op::kExpiry: return "now + " + describe_seconds(term.number);
    case Op::kSecondsUntil: return fmt::format("seconds_until({})", of[0]);
    case Op::kTotal:
      if (term.of[0].op == Op::kConstant) return "count(*)";
      return fmt::format("{}({})", term.text.empty() ? "sum" : term.text, describe(term.of[0]));
    case Op::kIf: return fmt::format("{} if {}, else {}", of[1], of[0], of[2]);
    case Op::kIsNull: return of[0] + " is null";
    case Op::kCompare: return fmt::format("{} {} {}", of[0], term.text, of[1]);
    case Op::kNot:
      if (term.of[0].op == Op::kIsNull) return describe_operand(term.of[0].of[0]) + " is not null";
      return "not (" + describe(term.of[0]) + ")";
    case Op::kAnd: return of.empty() ? "true" : join(of, " and ");
    case Op::kOr: return of.empty() ? "false" : join(of, " or ");
    case Op::kAdd: return join(of, " + ");
    case Op::kSubtract: return join(of, " - ");
    case Op::kMultiply: return join(of, " * ");
    case Op::kConcatenate: return join(of, " || ");
    case Op::kLength: return fmt::format("length({})", describe(term.of[0]));
    case Op::kRound: return fmt::format("round({}, {})", describe(term.of[0]), term.number);
    case Op::kNextVersion: return fmt::format("next_version({})", join(of));
  }
  return "";
}

}  // namespace sibila::design

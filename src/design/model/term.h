#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sibila::design {

/// A way to cut time into spans. They are counted from 1970-01-01 in the zone, and weeks from a Monday.
struct Period {
  enum class Unit { kSecond, kMinute, kHour, kDay, kWeek, kMonth, kYear };

  std::int64_t length = 1;
  Unit unit = Unit::kDay;
  std::string zone = "UTC";

  bool operator==(const Period&) const = default;
  /// Of the longest such span, with no regard to changes of the clocks.
  double seconds() const;
  std::string_view unit_name() const;
  /// "10 days", "1 day in America/Lima".
  std::string describe() const;
  /// From "day" or "Days".
  static std::optional<Unit> parse_unit(std::string_view word);
};

/// A value or a condition. In a query or a table its columns are those of the relational model. In a plan
/// they are those of the rows that the application holds. A condition is true or false: a comparison with
/// null is false.
struct Term {
  enum class Op {
    kNull,
    kConstant,   ///< `text`, as SQL spelled it.
    kColumn,     ///< Column `text` of `row`.
    kParameter,  ///< `text`, such as $1.
    kList,
    kPeriod,  ///< The start of the `period` in which the operand falls.
    kLower,
    kShard,         ///< A hash of the operands, modulo `number`.
    kScale,         ///< Times ten to the power `number`.
    kExpiry,        ///< `number` seconds from now.
    kSecondsUntil,  ///< From now, and at least one.
    kTotal,  ///< Of the operand over a group of rows: its sum, or else the aggregate that `text` names.
    kIf,
    kIsNull,
    kCompare,  ///< By the operator `text`.
    kNot,
    kAnd,
    kOr,
    // Only procedures have these.
    kAdd,
    kSubtract,
    kMultiply,
    kConcatenate,
    kLength,       ///< In characters.
    kRound,        ///< To `number` digits after the point, and halves away from zero.
    kNextVersion,  ///< The time in microseconds, or else one more than the operand, if that is greater.
  };

  Op op = Op::kNull;
  std::string type;  ///< In CQL.
  std::string row;
  std::string text;
  std::int64_t number = 0;
  Period period;
  std::vector<Term> of;

  bool operator==(const Term&) const = default;
  bool is_true() const { return op == Op::kAnd && of.empty(); }
  bool is_false() const { return op == Op::kOr && of.empty(); }
  bool is_time() const { return type == "timestamp" || type == "date"; }
};

using Terms = std::vector<Term>;
using Op = Term::Op;

Term column_term(std::string row, std::string name, std::string type);
Term constant(std::string text, std::string type);
Term derive(Op op, std::string type, Terms operands, std::int64_t number = 0);
Term period_of(Term time, const Period& period);
Term compare(Term left, std::string comparison, Term right);

/// These fold what they can, so that a plan shows no condition that is settled.
Term is_null(Term value);
Term not_null(Term value);
Term negation(Term condition);
Term all_of(const Terms& conditions);
Term any_of(const Terms& conditions);
Term choose(Term condition, Term then, Term otherwise);
/// The conditions that `condition` requires, each of them.
Terms conjuncts(const Term& condition);

/// A key holds no null. For a value that may be null, it holds is_null(value) and then this.
Term or_placeholder(const Term& value);
/// The value, if `term` is is_null(value) or or_placeholder(value); otherwise `term`.
const Term& behind_null_guard(const Term& term);

/// `term`, with each part for which `replacement` gives something replaced by that. A part keeps its type.
Term replace(const Term& term, const std::function<std::optional<Term>(const Term&)>& replacement);

/// `term`, which is of one row, with each column replaced by the value for its name.
Term replace_columns(const Term& term, const std::function<Term(const std::string&)>& value_of);

/// The outermost parts with that op, each once.
Terms parts(const Terms& terms, Op op);

/// Whether a value of one type can be looked for among those of the other.
bool are_comparable(const std::string& a, const std::string& b);

/// Whether both are types of whole numbers, and `a` has some that `b` lacks.
bool is_wider_integer(const std::string& a, const std::string& b);

/// A whole number as one of `type`. It is null where it does not fit, since no key of that type can equal it.
Term fitted(Term value, const std::string& type);

/// For people to read.
std::string describe(const Term& term);

}  // namespace sibila::design

// Attributes: the values of a row that a table can store, and a key be made of.
#include "base/text.h"
#include "base/time_zone.h"
#include "design/model/lists.h"
#include "design/sql/expression.h"
#include "design/sql/query_reader.h"

namespace sibila::design {
namespace {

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

/// A condition with no parameter, which is applied when writing.
Result<Term> QueryReader::read_filter(Node condition) {
  const Operands stored{[this](Node operand) { return read_attribute(operand); },
                        [this](Node where, const Term& attribute, bool needs_order) {
                          return check_key(where, attribute, needs_order);
                        },
                        [this](const Term& column) { return &query_.rows.source_of(column); }, false};
  return ExpressionReader(*this, stored).read_condition(condition);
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

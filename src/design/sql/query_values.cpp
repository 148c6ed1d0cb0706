// The two things that a query compares: attributes of a row, and values that are given.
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

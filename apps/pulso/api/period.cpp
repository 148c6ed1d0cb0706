#include "api/period.h"

#include <algorithm>

#include "store/history.h"

namespace pulso::api {
namespace {

constexpr int kMostDays = 366 * 200;

Result<Instant> instant_in(std::string_view name, std::string_view given, const Zone& zone) {
  std::string text(given);
  // An offset's '+' that was not escaped in the URL has become a space.
  if (text.contains('T')) std::ranges::replace(text, ' ', '+');
  if (const std::optional<Instant> time = parse_instant(text, zone)) return *time;
  const std::string_view or_date = name == "ts" ? "" : "2026-11-15 or ";
  return refuse_field(
      kBadValue, name,
      fmt::format("must be like {}2026-11-15T22:00:00-05:00, not {}", or_date, excerpt(given)));
}

/// A date alone stands for the whole of that day at the station.
Result<std::optional<Instant>> end_of_period(const Call& call, std::string_view name) {
  const std::optional<std::string_view> given = call.request.query.find(name);
  if (!given) return std::nullopt;
  const Zone& zone = call.station->zone;
  if (const std::optional<Date> day = parse_day(*given))
    return name == "from" ? start_of(*day, zone) : end_of(*day, zone);
  return TRY(instant_in(name, *given, zone));
}

}  // namespace

Result<Span> period_of(Call& call, std::optional<std::chrono::hours> usual_length) {
  const Zone& zone = call.station->zone;
  if (const std::optional<int> number = TRY(call.number("anio", 1700, 9999))) {
    const std::chrono::year year(*number);
    return Span{start_of(Date(year / 1 / 1), zone), end_of(Date(year / 12 / 31), zone)};
  }
  if (TRY(call.flag("todo"))) return store::all_time();

  const std::optional<Instant> from = TRY(end_of_period(call, "from"));
  const std::optional<Instant> to = TRY(end_of_period(call, "to"));
  if (from && to && *from > *to) return refuse(kPeriodReversed, "from is later than to");
  const Instant now = current_time();
  const Instant end = to.value_or(std::max(now + store::kClockTolerance, from.value_or(now)));
  const std::optional<int> hours = TRY(call.number("horas", 1, 24 * kMostDays));
  const std::optional<int> days = TRY(call.number("dias", 1, kMostDays));
  if (from) return Span{*from, end};
  if (days)
    return Span{start_of(local_day(to.value_or(now), zone) - std::chrono::days(*days - 1), zone), end};
  if (hours) usual_length = std::chrono::hours(*hours);
  return Span{usual_length ? to.value_or(now) - *usual_length : store::all_time().from, end};
}

Result<Span> period_to_delete(Call& call) {
  const http::Fields& query = call.request.query;
  // A period that is named in two ways may be wider than the one that was meant.
  const char* named_by = query.find("from") || query.find("to") ? "from and to" : nullptr;
  for (const char* name : {"ts", "anio", "todo", "horas", "dias"}) {
    if (!query.find(name)) continue;
    if (named_by != nullptr)
      return refuse_field(kBadValue, name,
                          fmt::format("cannot go with {}: name one period to delete", named_by));
    named_by = name;
  }
  if (const std::optional<std::string_view> given = query.find("ts")) {
    const Instant time = TRY(instant_in("ts", *given, call.station->zone));
    return Span{time, time};
  }
  if (!query.find("anio") && !TRY(call.flag("todo"))) {
    for (const char* end : {"from", "to"}) {
      if (!query.find(end))
        return refuse_field(kMissingField, end,
                            "is missing: say what to delete with ts, from and to, anio or todo=1");
    }
  }
  return period_of(call, std::nullopt);
}

}  // namespace pulso::api

#include <algorithm>

#include "api/output.h"
#include "api/routes.h"
#include "store/history.h"

namespace pulso::api {
namespace {

using std::chrono::days;
using std::chrono::hours;

constexpr hours kLongestUnthinned(48);
constexpr int kDefaultPoints = 2000;
constexpr int kMostDays = 366 * 200;

/// A date alone stands for the whole of that day at the station.
Result<std::optional<Instant>> end_of_span(const Call& call, std::string_view name) {
  const std::optional<std::string_view> given = call.request.query.find(name);
  if (!given) return std::nullopt;
  const Zone& zone = call.station->zone;
  if (const std::optional<Date> day = parse_day(*given))
    return name == "from" ? start_of(*day, zone)
                          : start_of(*day + days(1), zone) - std::chrono::milliseconds(1);
  std::string text(*given);
  // An offset's '+' that was not escaped in the URL has become a space.
  if (text.contains('T')) std::ranges::replace(text, ' ', '+');
  if (const std::optional<Instant> time = parse_instant(text, zone)) return time;
  return invalid("{} must be like 2026-11-15 or 2026-11-15T22:00:00-05:00, not {}", name, excerpt(*given));
}

/// Without `from`, the span has the given length; without `to`, it has no end.
Result<store::Span> span_of(const Call& call, hours length) {
  const std::optional<Instant> from = TRY(end_of_span(call, "from"));
  const std::optional<Instant> to = TRY(end_of_span(call, "to"));
  if (from && to && *from > *to) return invalid("from is later than to");
  const Instant now = current_time();
  return store::Span{from.value_or(to.value_or(now) - length), to.value_or(now + store::kClockTolerance)};
}

Result<bool> wants_csv(const http::Request& request) {
  const std::optional<std::string_view> format =
      request.query.find("format").or_else([&] { return request.query.find("formato"); });
  if (!format) return request.headers.find("Accept").value_or("").starts_with("text/csv");
  if (*format != "csv" && *format != "json")
    return invalid("format must be csv or json, not {}", excerpt(*format));
  return *format == "csv";
}

}  // namespace

Reply get_history(Call& call) {
  const Station& station = *call.station;
  const store::Span span =
      TRY(span_of(call, hours(TRY(call.number("horas", 1, 24 * kMostDays)).value_or(24))));
  const bool as_csv = TRY(wants_csv(call.request));
  std::optional<std::size_t> points = TRY(call.number("puntos", 2, store::kMostSamples));
  if (!points && !as_csv && span.to - span.from > kLongestUnthinned + store::kClockTolerance)
    points = kDefaultPoints;

  const std::vector<Sample> samples = TRY(store::read_history(call.work, station, span, points));
  if (!as_csv)
    return call.reply(to_array(samples, [&](const Sample& sample) { return encode(station.id, sample); }));
  return http::Response{200,
                        "text/csv; charset=utf-8",
                        to_csv(station, samples),
                        {{{"Content-Disposition", "attachment; filename=\"" + station.id + ".csv\""}}}};
}

Reply get_summaries(Call& call) {
  const Zone& zone = call.station->zone;
  const store::Span span = TRY(span_of(call, days(TRY(call.number("dias", 1, kMostDays)).value_or(30) - 1)));
  const std::vector<DaySummary> summaries = TRY(
      store::read_summaries(call.work, *call.station, local_day(span.from, zone), local_day(span.to, zone)));
  return call.reply(to_array(summaries, [](const DaySummary& summary) { return encode(summary); }));
}

}  // namespace pulso::api

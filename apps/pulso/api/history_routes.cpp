#include <algorithm>

#include "api/csv.h"
#include "api/output.h"
#include "api/period.h"
#include "api/routes.h"
#include "store/history.h"

namespace pulso::api {
namespace {

constexpr std::chrono::hours kUsualHistory(24);
constexpr std::chrono::days kUsualSummaries(30);
constexpr std::chrono::hours kLongestUnthinned(48);
constexpr int kDefaultSamples = 2000;
constexpr int kMostNewest = 1000;
constexpr int kDefaultChartPoints = 600;
constexpr int kMostChartPoints = 10'000;

Result<bool> wants_csv(const http::Request& request) {
  const std::optional<std::string_view> format =
      request.query.find("format").or_else([&] { return request.query.find("formato"); });
  if (!format) return request.headers.find("Accept").value_or("").starts_with("text/csv");
  if (*format != "csv" && *format != "json")
    return refuse_field(kBadValue, "format", "must be csv or json, not " + excerpt(*format));
  return *format == "csv";
}

/// A period as it is shown: all time is the station's own, and a period with no end runs until now.
Span shown_period(Span period, const std::optional<Span>& extent) {
  const Instant now = current_time();
  if (period.from == store::all_time().from) {
    if (!extent) return {now - kUsualHistory, now};
    return {std::min(extent->from, period.to), std::min(extent->to, period.to)};
  }
  const bool is_open = period.to > now && period.to <= now + store::kClockTolerance;
  if (is_open) period.to = std::max({period.from, now, extent ? std::min(extent->to, period.to) : now});
  return period;
}

/// The file is named after the station, its `kind` and the period's days.
Reply csv_response(Call& call, Span period, std::string_view kind, std::string text) {
  const Station& station = *call.station;
  const Span shown = shown_period(period, TRY(store::read_extent(call.work, station)));
  const std::string disposition = fmt::format(R"(attachment; filename="{}{}_{}_{}.csv")", station.id, kind,
                                              format_day(local_day(shown.from, station.zone)),
                                              format_day(local_day(shown.to, station.zone)));
  return http::Response{
      200, "text/csv; charset=utf-8", std::move(text), {{{"Content-Disposition", disposition}}}};
}

Reply stream_csv(Call& call, Span period, store::DayReader days) {
  http::Response response = TRY(csv_response(call, period, "", csv_header_of_readings()));
  response.next_part = [&database = call.network.database, station = call.station,
                        reader = std::move(days)]() mutable -> Result<std::string> {
    std::string part;
    while (part.empty() && !reader.is_done()) {
      store::Work work(database);
      for (const store::DayOfSamples& day : TRY(reader.read_some(work)))
        append_csv(part, *station, day.samples);
    }
    return part;
  };
  return response;
}

}  // namespace

Reply get_history(Call& call) {
  const Station& station = *call.station;
  const Span period = TRY(period_of(call, kUsualHistory));
  const bool as_csv = TRY(wants_csv(call.request));
  if (const std::optional<std::size_t> count = TRY(call.number("ultimas", 1, kMostNewest));
      count && !as_csv) {
    return call.reply(to_array(TRY(store::read_newest(call.work, station, period, *count)),
                               [&](const Reading& reading) { return encode(station.id, {reading}); }));
  }

  std::optional<std::size_t> points = TRY(call.number("puntos", 2, store::kMostSamples));
  store::DayReader reader =
      TRY(store::DayReader::open(call.work, call.station, period, call.network.settings.retention));
  if (as_csv && !points) return stream_csv(call, period, std::move(reader));
  if (!points && period.to - period.from > kLongestUnthinned + store::kClockTolerance)
    points = kDefaultSamples;
  const std::optional<std::vector<Sample>> samples =
      TRY(store::read_samples(call.work, std::move(reader), points));
  if (!samples) {
    return refuse(kTooManyValues,
                  fmt::format("That span has more than {} readings: ask for a shorter one, or for CSV",
                              store::kMostSamples));
  }
  if (!as_csv)
    return call.reply(to_array(*samples, [&](const Sample& sample) { return encode(station.id, sample); }));
  std::string csv = csv_header_of_readings();
  append_csv(csv, station, *samples);
  return csv_response(call, period, "", std::move(csv));
}

Reply get_summaries(Call& call) {
  const Span period = TRY(period_of(call, kUsualSummaries - std::chrono::days(1)));
  const std::vector<DaySummary> days = TRY(store::read_summaries(call.work, *call.station, period));
  if (TRY(wants_csv(call.request)))
    return csv_response(call, period, "_dias", csv_of_days(*call.station, days));
  return call.reply(to_array(days, [](const DaySummary& summary) { return encode(summary); }));
}

Reply get_series(Call& call) {
  const Span period = TRY(period_of(call, kUsualHistory));
  const int points = TRY(call.number("puntos", 2, kMostChartPoints)).value_or(kDefaultChartPoints);
  const store::ChartOfSpan read =
      TRY(store::read_chart(call.work, call.station, period, points, call.network.settings.retention));
  const std::optional<Span> extent = TRY(store::read_extent(call.work, *call.station));
  const Span shown = shown_period(period, extent);
  Object series;
  series.add("from", shown.from)
      .add("to", shown.to)
      .add("primera", extent ? std::optional(extent->from) : std::nullopt)
      .add("ultima", extent ? std::optional(extent->to) : std::nullopt)
      .add("caducadas", read.has_expired);
  add_chart(series, read.chart);
  return call.reply(series.done());
}

Reply get_records(Call& call) {
  const Span period = TRY(period_of(call, std::nullopt));
  return call.reply(encode_records(TRY(store::read_summaries(call.work, *call.station, period))));
}

}  // namespace pulso::api

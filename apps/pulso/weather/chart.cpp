#include "weather/chart.h"

#include <algorithm>

namespace pulso {
namespace {

using std::chrono::milliseconds;

constexpr std::chrono::days kOneDay(1);

/// The least width from `wanted` up that divides a day into round parts, or is whole days.
milliseconds round_width(milliseconds wanted) {
  for (const int minutes : {1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720}) {
    if (std::chrono::minutes(minutes) >= wanted) return std::chrono::minutes(minutes);
  }
  return std::chrono::ceil<std::chrono::days>(wanted);
}

/// The part of a day, counted from its start, that has `time`.
Span part_of(Span day, Instant time, milliseconds width) {
  if (width.count() == 0) return {time, time};
  const Instant start = time - (time - day.from) % width;
  return {start, std::min(day.to, start + width - milliseconds(1))};
}

Chart::Bucket& bucket_for(Chart::Buckets& buckets, Span span, Span read) {
  if (buckets.all.empty() || buckets.all.back().span.from != span.from) buckets.all.push_back({span, read});
  Chart::Bucket& bucket = buckets.all.back();
  bucket.read.to = read.to;
  return bucket;
}

}  // namespace

Chart::Chart(Span extent, const Zone& zone, int points, int readings, bool by_day)
    : zone_(zone), first_day_(local_day(extent.from, zone)) {
  const milliseconds length = extent.to - extent.from;
  if (by_day) {
    points_.width = bars_.width = round_width(std::max<milliseconds>(length / points, kOneDay));
    return;
  }
  if (readings > points) points_.width = round_width(length / points);
  bars_.width = round_width(std::max<milliseconds>(2 * length / points, std::chrono::minutes(15)));
}

void Chart::add(Date day, std::span<const Sample> samples) {
  for (const Sample& sample : samples) totals_.count_in(sample, sample.fallen);
  for (Buckets* buckets : {&points_, &bars_}) {
    const Span whole = days_around(day, buckets->width);
    const bool is_daily = buckets->width >= kOneDay;
    for (const Sample& sample : samples) {
      const Span span = is_daily ? whole : part_of(whole, sample.time, buckets->width);
      Bucket& bucket = bucket_for(*buckets, span, {sample.time, sample.time});
      bucket.figures.count_in(sample, sample.fallen);
      bucket.is_daily = is_daily;
      bucket.has_spike |= sample.is_spike;
    }
  }
}

void Chart::add(const DaySummary& summary) {
  totals_.merge(summary);
  readings_from_summaries_ += summary.readings;
  for (Buckets* buckets : {&points_, &bars_}) {
    Bucket& bucket =
        bucket_for(*buckets, days_around(summary.day, buckets->width), {summary.first, summary.last});
    bucket.figures.merge(summary);
    bucket.is_daily = true;
  }
}

Span Chart::days_around(Date day, milliseconds width) const {
  const std::chrono::days together = std::max(kOneDay, std::chrono::floor<std::chrono::days>(width));
  const Date first = day - (day - first_day_) % together;
  return {start_of(first, zone_), end_of(first + together - kOneDay, zone_)};
}

}  // namespace pulso

#include "weather/records.h"

#include "weather/calendar.h"

namespace pulso {
namespace {

/// One tip of the usual gauge, in mm, less what summing may have lost.
constexpr double kRainyDay = 0.2 - 1e-9;

template <typename ValueOf, typename Beats>
Record best_of(std::span<const DaySummary> days, std::string name, ValueOf value_of, Beats beats) {
  Record record{std::move(name)};
  for (const DaySummary& day : days) {
    const std::optional<double> value = value_of(day);
    if (!value || (record.value && !beats(*value, *record.value))) continue;
    record.value = value;
    record.day = day.day;
  }
  return record;
}

}  // namespace

std::vector<Record> find_records(std::span<const DaySummary> days) {
  std::vector<Record> records;
  for (const SpreadInfo& spread : kSpreads) {
    const std::string field(info_of(spread.measure).field);
    const auto greatest = [&](const DaySummary& day) { return (day.*spread.member).greatest(); };
    const auto least = [&](const DaySummary& day) { return (day.*spread.member).least(); };
    records.push_back(best_of(days, field + "Max", greatest, std::greater()));
    if (spread.measure != Measure::kWindSpeed && spread.measure != Measure::kWindGust)
      records.push_back(best_of(days, field + "Min", least, std::less()));
  }
  records.push_back(
      best_of(days, "lluviaMax", [](const DaySummary& day) { return day.rain; }, std::greater()));
  return records;
}

std::vector<Month> group_by_month(std::span<const DaySummary> days) {
  std::vector<Month> months;
  for (const DaySummary& day : days) {
    const std::string name = format_day(day.day).substr(0, 7);
    if (months.empty() || months.back().name != name) months.push_back({name});
    Month& month = months.back();
    month.figures.merge(day);
    ++month.days;
    if (day.rain >= kRainyDay) ++month.rainy_days;
  }
  return months;
}

}  // namespace pulso

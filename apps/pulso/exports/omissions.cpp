#include "exports/omissions.h"

#include <algorithm>

#include "exports/unit.h"

namespace pulso::exports {
namespace {

constexpr std::size_t kMostColumnsNamed = 12;

/// A day's rain is rain.
Measure kind_of(Measure measure) {
  return measure == Measure::kRainToday ? Measure::kRain : measure;
}

/// By the words of its name, or by its unit if the words are not known.
bool may_hold(const Column& column, Measure measure) {
  static constexpr PerMeasure<Tags> kSubjects{
      {kHeat, kMoisture, kBarometer, kWind | kSpeed, kGust, kBearing, kPrecipitation, 0}};
  if (column.has(kIndoor | kDew | kOther | kYear | kMonth)) return false;
  if (!column.has(kMeasureTags))
    return column.has(kUnknown) && measure != Measure::kWindGust && kSubjects[measure] != 0 &&
           find_unit(measure, column.words) != nullptr && !column.has(kIn) &&
           (measure != Measure::kWindDirection || find_unit(Measure::kTemperature, column.words) == nullptr);
  if (measure == Measure::kWindSpeed && column.has(kGust | kBearing)) return false;
  return column.has(kSubjects[measure]);
}

std::string list_labels(const std::vector<const Column*>& columns) {
  std::vector<std::string> labels;
  for (const Column* column : std::span(columns).first(std::min(columns.size(), kMostColumnsNamed)))
    labels.push_back(column->label());
  if (labels.size() < columns.size())
    labels.push_back(fmt::format("{} more", columns.size() - labels.size()));
  return sibila::join(labels);
}

PerMeasure<bool> kinds_read(const Export& report) {
  PerMeasure<bool> is_read;
  for (const auto& [id, readings] : report.stations) {
    for (const Reading& reading : readings) {
      for (const MeasureInfo& info : kMeasures)
        is_read[kind_of(info.measure)] |= reading[info.measure].has_value();
    }
  }
  return is_read;
}

}  // namespace

void report_omissions(const Sheet& sheet, const MeasureColumns& columns, const Options& options,
                      Export& report) {
  const PerMeasure<bool> is_read = kinds_read(report);
  std::vector<const Column*> unread;
  for (const Column& column : sheet.columns) {
    if (std::ranges::count(columns.values, &column) == 0 && column.has_values) unread.push_back(&column);
  }
  for (const MeasureInfo& info : kMeasures) {
    const Measure measure = info.measure;
    if (is_read[kind_of(measure)] || options.columns[measure] == "none") continue;
    const std::string_view name = kFlagNames[measure];
    std::vector<const Column*> likely;
    std::ranges::copy_if(unread, std::back_inserter(likely),
                         [&](const Column* column) { return may_hold(*column, measure); });
    if (!likely.empty()) {
      report.warnings.push_back(
          fmt::format("no {0} was read, and it may be in {1}; --{0}-column {2} reads that column", name,
                      list_labels(likely), likely[0]->index + 1));
    } else if (measure == Measure::kTemperature) {
      report.warnings.push_back(
          columns[measure] == nullptr
              ? "no temperature was read; name its column with --temperature-column; " + sheet.list_columns()
              : fmt::format("no temperature was read, since {} has no value that can be used; check "
                            "--temperature-column and --temperature-unit",
                            columns[measure]->label()));
    }
  }
  std::erase_if(unread, [](const Column* column) {
    return !column->has(kMeasureTags | kDew) && std::ranges::none_of(kMeasures, [&](const MeasureInfo& info) {
      return may_hold(*column, info.measure);
    });
  });
  if (!unread.empty())
    report.notes.push_back(fmt::format(
        "not read: {}; a flag such as --wind-column takes a column by its number", list_labels(unread)));
}

}  // namespace pulso::exports

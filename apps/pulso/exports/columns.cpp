#include "exports/columns.h"

#include <algorithm>
#include <tuple>

#include "exports/unit.h"

namespace pulso::exports {
namespace {

bool is_air_measure(Measure measure) {
  return measure == Measure::kTemperature || measure == Measure::kHumidity;
}

/// The measure that the known words of a name point to.
std::optional<Measure> measure_named(const Column& column) {
  if (column.has(kOther | kDew | kLow | kYear | kMonth | kDate | kTime)) return std::nullopt;
  const Tags subject = column.tags & kMeasureTags;
  if (subject == kPrecipitation && !column.has(kHigh)) {
    const bool is_running = column.has(kDay) || (column.has(kTotal) && !column.has(kHour));
    return is_running ? Measure::kRainToday : Measure::kRain;
  }
  if (subject == 0 || column.has(kDay)) return std::nullopt;
  if ((subject & ~(kWind | kSpeed | kGust | kBearing)) == 0) {
    const bool is_gust = column.has(kGust | kHigh);
    if (column.has(kBearing) || column.has_compass_points ||
        find_unit(Measure::kWindDirection, column.words) != nullptr)
      return is_gust ? std::nullopt : std::optional(Measure::kWindDirection);
    return is_gust ? Measure::kWindGust : Measure::kWindSpeed;
  }
  if (column.has(kHigh)) return std::nullopt;
  if (subject == kBarometer) return Measure::kPressure;
  if (column.has(kIndoor)) return std::nullopt;
  if (subject == kHeat && !column.has(kSeaLevel)) return Measure::kTemperature;
  if (subject == kMoisture && !column.has(kAbsolute)) return Measure::kHumidity;
  return std::nullopt;
}

bool is_doubtful(const Column& column, Measure measure) {
  if (column.has(kUnknown)) return true;
  if (column.says("pct") && measure != Measure::kHumidity) return true;
  return is_air_measure(measure) && (column.has(kIn) || (column.says("surface") && !column.has(kOutdoor)));
}

int rank(const Column& column, Measure measure) {
  switch (measure) {
    case Measure::kPressure: return column.has(kSeaLevel) ? 2 : column.has(kAbsolute | kStation) ? 0 : 1;
    case Measure::kWindSpeed: return column.has(kSpeed) ? 1 : 0;
    case Measure::kWindDirection:
      return find_unit(measure, column.words) != nullptr ? 2 : column.has(kBearing) ? 1 : 0;
    case Measure::kWindGust: return column.has(kGust) ? 1 : 0;
    case Measure::kRain: return column.has(kHour) ? 0 : 1;
    case Measure::kRainToday: return column.has(kDay) ? 1 : 0;
    default: return column.has(kOutdoor) ? 1 : 0;
  }
}

/// A mountain station leaves its pressure at sea level empty, so a column with values comes first; but an
/// empty outdoor temperature does not make another one outdoor. A logger may keep a sample and a mean.
std::tuple<bool, int, bool> preference(const Column& column, Measure measure) {
  return {is_air_measure(measure) || column.has_values, rank(column, measure), column.says("avg")};
}

Result<const Column*> find_column(const Sheet& sheet, Measure measure,
                                  const std::vector<const Column*>& taken) {
  const Column* best = nullptr;
  const Column* rival = nullptr;
  const Column* doubtful = nullptr;
  for (const Column& column : sheet.columns) {
    if (measure_named(column) != measure || std::ranges::count(taken, &column) > 0) continue;
    if (is_doubtful(column, measure)) {
      if (doubtful == nullptr) doubtful = &column;
    } else if (best == nullptr || preference(column, measure) > preference(*best, measure)) {
      best = &column;
      rival = nullptr;
    } else if (preference(column, measure) == preference(*best, measure)) {
      // The same values in a second unit are no rival.
      const Unit* const own = find_unit(measure, column.words);
      const Unit* const other = find_unit(measure, best->words);
      if (own == nullptr || other == nullptr || own == other) rival = &column;
    }
  }
  const std::string_view name = kFlagNames[measure];
  if (!is_air_measure(measure)) return best;
  if (rival != nullptr) {
    return invalid("{} and {} may each be the outdoor {}; choose with --{}-column", best->label(),
                   rival->label(), name, name);
  }
  if (best == nullptr && doubtful != nullptr) {
    return invalid(
        "no column is surely the outdoor {0}; choose one with --{0}-column, or give --{0}-column none, or "
        "--encoding if the names are garbled; {1}",
        name, sheet.list_columns());
  }
  return best;
}

}  // namespace

Result<MeasureColumns> find_measure_columns(const Sheet& sheet, std::vector<const Column*> taken,
                                            const Options& options) {
  MeasureColumns columns;
  for (const MeasureInfo& info : kMeasures) {
    const std::string& name = options.columns[info.measure];
    if (name.empty() || name == "none") continue;
    columns[info.measure] = TRY(sheet.given(fmt::format("{}-column", kFlagNames[info.measure]), name));
    taken.push_back(columns[info.measure]);
  }
  for (const MeasureInfo& info : kMeasures) {
    if (options.columns[info.measure].empty())
      columns[info.measure] = TRY(find_column(sheet, info.measure, taken));
  }
  if (columns == MeasureColumns{}) {
    return invalid(
        "no column of outdoor weather was found; name one with --temperature-column, --humidity-column or "
        "the like; {}",
        sheet.list_columns());
  }
  return columns;
}

const Column* find_station_column(const Sheet& sheet) {
  const auto found = std::ranges::find_if(
      sheet.columns, [](const Column& column) { return (column.tags & ~kPlain) == kStation; });
  return found == sheet.columns.end() ? nullptr : &*found;
}

}  // namespace pulso::exports

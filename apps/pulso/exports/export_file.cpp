#include "exports/export_file.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "exports/column_units.h"
#include "exports/header.h"
#include "exports/omissions.h"
#include "exports/rain.h"
#include "exports/timeline.h"
#include "tabular/zones.h"

namespace pulso::exports {
namespace {

Result<void> check_input(std::string_view bytes, const Options& options) {
  if (bytes.empty()) return invalid("the file is empty");
  if (bytes.size() > kLargestFile)
    return invalid("the file is larger than {} MiB; split it", kLargestFile >> 20);
  if (!options.zone.empty() && !tabular::parse_zone(options.zone))
    return invalid("--zone takes a name such as America/Lima or an offset such as UTC-5, not {}",
                   shown(options.zone));
  return {};
}

Result<std::unique_ptr<tabular::Grid>> read_grid(std::string_view bytes, const Options& options,
                                                 Notes& notes) {
  tabular::TextInput input = TRY(tabular::TextInput::of_bytes(bytes, "the file", options.encoding));
  notes.push_back("encoding: " + (input.encoding().empty() ? "UTF-8" : input.encoding()));
  const tabular::CsvSyntax syntax{TRY(find_separator(input, options, notes))};
  return std::make_unique<tabular::Grid>(input.window(), syntax, tabular::GridLimits{},
                                         static_cast<std::uint32_t>(input.line()));
}

std::string time_note(const TimeColumns& times) {
  std::vector<std::string> labels;
  for (const Column* column : times.all()) labels.push_back(column->label());
  return "time: " + sibila::join(labels);
}

struct ValueSource {
  const MeasureColumns& columns;
  const PerMeasure<const Unit*>& units;
  const CellReader& reader;
  const Limits& limits;

  void fill(Entry& entry, Export& report) const {
    std::vector<std::string> faults;
    for (const MeasureInfo& info : kMeasures) {
      if (columns[info.measure] == nullptr) continue;
      const std::string_view cell = entry.row[columns[info.measure]->index];
      const CellValue value = reader.read(info.measure, cell);
      const Unit* const unit = value.unit != nullptr ? value.unit : units[info.measure];
      // NOAA writes 99 m/s for a wind that it lacks.
      if (unit->symbol == "m/s" && (value.number == 99 || value.number == 99.9)) continue;
      if (value.number) entry.reading[info.measure] = unit->convert(*value.number);
      if (value.is_unreadable) faults.push_back(fmt::format("{} {} cannot be read", info.field, shown(cell)));
    }
    while (auto fault = limits.remove_one(entry.reading)) faults.push_back(*std::move(fault));
    if (entry.reading.empty()) {
      report.skipped.push_back(
          {entry.row.line, faults.empty() ? "every value is missing" : sibila::join(faults, "; ")});
      return;
    }
    for (std::string& fault : faults) report.dropped.push_back({entry.row.line, std::move(fault)});
  }
};

/// The first row of an instant stands, and later ones only fill its gaps.
Result<std::vector<Reading>> one_per_instant(std::vector<Entry> entries, Export& report) {
  std::erase_if(entries, [](const Entry& entry) { return entry.reading.empty(); });
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.reading.time; });
  std::vector<Reading> readings;
  readings.reserve(entries.size());
  std::size_t first_line = 0;
  std::size_t clashes = 0;
  for (const Entry& entry : entries) {
    if (readings.empty() || readings.back().time != entry.reading.time) {
      readings.push_back(entry.reading);
      first_line = entry.row.line;
      continue;
    }
    Reading merged = readings.back();
    merged.overlay(entry.reading);
    Reading kept = merged;
    kept.overlay(readings.back());
    const bool is_clash = kept != merged;
    const std::string_view outcome = is_clash                  ? "with other values"
                                     : kept == readings.back() ? "and its values"
                                                               : "whose gaps it fills";
    report.skipped.push_back(
        {entry.row.line, fmt::format("repeats the time of line {}, {}", first_line, outcome)});
    if (!is_clash) readings.back() = kept;
    if (is_clash && ++clashes > std::max<std::size_t>(2, entries.size() / 4)) {
      return invalid(
          "many rows share a time and differ in their values, as lines {} and {} do; give --station-column "
          "if they are of several stations, or --time-column if another column has the time",
          first_line, entry.row.line);
    }
  }
  return readings;
}

}  // namespace

Result<Export> read_export(std::string_view bytes, const Options& options,
                           const std::function<void(double fraction)>& progress) {
  const auto reach = [&](double fraction) {
    if (progress) progress(fraction);
  };
  TRY(check_input(bytes, options));
  Export report;
  const std::unique_ptr<tabular::Grid> grid = TRY(read_grid(bytes, options, report.notes));
  reach(0.1);
  Sheet sheet = TRY(make_sheet(*grid, options, report));
  reach(0.25);

  const TimeColumns times = TRY(find_time_columns(sheet, options));
  report.notes.push_back(time_note(times));
  const MeasureColumns columns = TRY(find_measure_columns(sheet, times.all(), options));
  Entries stations = TRY(place_rows(sheet, times, options, report));
  // Totals and other stations' rows are no evidence of marks and units.
  sheet.rows.clear();
  for (const auto& [id, entries] : stations)
    std::ranges::transform(entries, std::back_inserter(sheet.rows), &Entry::row);
  reach(0.45);
  const CellReader reader = TRY(CellReader::make(sheet, columns, options, report.notes));
  const PerMeasure<const Unit*> units = TRY(find_column_units(sheet, columns, reader, options, report.notes));

  const ValueSource source{columns, units, reader, options.limits};
  std::size_t done = 0;
  for (auto& [id, entries] : stations) {
    for (Entry& entry : entries) {
      if (done++ % 4096 == 0)
        reach(0.7 + 0.3 * static_cast<double>(done) / static_cast<double>(sheet.rows.size()));
      if (entry.reading.time > options.latest) {
        report.skipped.push_back({entry.row.line, "its time is in the future; is the zone right?"});
      } else {
        source.fill(entry, report);
      }
    }
    std::vector<Reading> readings = TRY(one_per_instant(std::move(entries), report));
    if (!readings.empty()) report.stations[id] = std::move(readings);
  }
  if (report.stations.empty()) {
    return invalid(
        "no row has a value that can be used (line {}: {}); check --temperature-column, --temperature-unit "
        "and --decimal",
        report.skipped.back().line, report.skipped.back().reason);
  }
  if (options.columns[Measure::kRain].empty()) review_rain(sheet, columns, report);
  if (report.stations.empty()) return invalid("nothing is left to read: {}", report.notes.back());
  report_omissions(sheet, columns, options, report);
  std::ranges::stable_sort(report.skipped, {}, &Remark::line);
  std::ranges::stable_sort(report.dropped, {}, &Remark::line);
  reach(1);
  return report;
}

}  // namespace pulso::exports

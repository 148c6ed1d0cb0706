#include "exports/timeline.h"

#include <algorithm>

#include "base/text.h"
#include "exports/columns.h"
#include "exports/zone.h"
#include "tabular/date_order.h"
#include "tabular/local_times.h"

namespace pulso::exports {
namespace {

using tabular::DateOrder;
using tabular::Placed;
using PlacedRows = std::map<std::string, std::vector<Placed>>;

std::string list_stations(const PlacedRows& stations) {
  constexpr std::size_t kMostListed = 10;
  std::vector<std::string> ids;
  for (const auto& [id, rows] : stations) {
    if (ids.size() == kMostListed) return sibila::join(ids) + ", ...";
    ids.push_back(shown(id));
  }
  return sibila::join(ids);
}

Result<void> keep_wanted_station(PlacedRows& stations, const Column& column, const Options& options) {
  auto wanted = stations.begin();
  if (options.station_column.empty()) {
    if (stations.size() > 1) {
      return invalid("{} holds {} stations ({}); give --station-column {}, with --station for one of them",
                     column.label(), stations.size(), list_stations(stations), column.index + 1);
    }
  } else if (options.station.empty()) {
    return {};
  } else {
    wanted = std::ranges::find(stations, fold(options.station),
                               [](const auto& station) { return fold(station.first); });
    if (wanted == stations.end()) {
      return invalid("{} has no station {}; give --station one of {}", column.label(), shown(options.station),
                     list_stations(stations));
    }
  }
  std::vector<Placed> rows = std::move(wanted->second);
  stations.clear();
  stations[options.station] = std::move(rows);
  return {};
}

Result<std::vector<std::optional<Stamp>>> read_stamps(const Sheet& sheet, const TimeColumns& columns) {
  std::vector<std::optional<Stamp>> stamps;
  stamps.reserve(sheet.rows.size());
  for (const Row& row : sheet.rows) stamps.push_back(columns.read(row));
  const auto first = std::ranges::find_if(stamps, &std::optional<Stamp>::has_value);
  if (first == stamps.end()) {
    return invalid("line {}: {} is no date and time; name the columns with --date-column and --time-column",
                   sheet.rows[0].line, columns.text(sheet.rows[0]));
  }
  if (std::ranges::none_of(stamps, [](const auto& stamp) { return stamp && stamp->clock; })) {
    return invalid(
        "{} has dates without a time of day, and a reading needs one; name its column with --time-column",
        columns.date[0]->label());
  }
  return stamps;
}

Result<DateOrder> choose_date_order(const Sheet& sheet, const TimeColumns& columns,
                                    std::span<const std::optional<Stamp>> stamps, const Options& options,
                                    Notes& notes) {
  static constexpr std::array<std::string_view, 3> kFlags{"dmy", "mdy", "ymd"};
  static constexpr std::array<std::string_view, 3> kNames{"day first", "month first", "year first"};
  const auto* flag = std::ranges::find(kFlags, sibila::to_lower(options.date_order));
  if (!options.date_order.empty() && flag == kFlags.end())
    return invalid("--date-order takes dmy, mdy or ymd, not {}", shown(options.date_order));
  if (std::ranges::none_of(stamps, tabular::has_open_order)) return DateOrder::kYearFirst;
  const auto [order, why, example] =
      flag == kFlags.end()
          ? tabular::find_date_order(stamps, sibila::join(columns.date[0]->names))
          : tabular::DateOrderFinding{static_cast<DateOrder>(flag - kFlags.begin()), "--date-order"};
  if (order) {
    notes.push_back(fmt::format("date order: {} ({})", kNames[static_cast<std::size_t>(*order)], why));
    return *order;
  }
  if (!example)
    return invalid(
        "some dates have the day first and others the month; give --date-order dmy or mdy to read one kind");
  const Row& row = sheet.rows[*example];
  return invalid("line {}: {} may have the day or the month first; give --date-order dmy or --date-order mdy",
                 row.line, columns.text(row));
}

}  // namespace

Result<Entries> place_rows(const Sheet& sheet, const TimeColumns& columns, const Options& options,
                           Export& report) {
  const std::vector<std::optional<Stamp>> stamps = TRY(read_stamps(sheet, columns));
  const DateOrder order = TRY(choose_date_order(sheet, columns, stamps, options, report.notes));
  cctz::time_zone zone;
  if (std::ranges::any_of(stamps, [](const auto& stamp) { return stamp && !stamp->offset; })) {
    const Stamp& first = **std::ranges::find_if(stamps, &std::optional<Stamp>::has_value);
    const cctz::year_t year = first.date->day(order).value_or(cctz::civil_day(2000, 1, 1)).year();
    zone = TRY(find_zone(sheet, columns, year, options, report.notes));
  } else {
    report.notes.push_back(fmt::format("zone: each time carries its own{}",
                                       options.zone.empty() ? "" : ", so --zone does not apply"));
  }
  const bool is_by_column = !options.station_column.empty();
  const Column* const station_column =
      is_by_column ? TRY(sheet.given("station-column", options.station_column)) : find_station_column(sheet);

  PlacedRows stations;
  std::map<std::string, std::string> spellings;
  const std::string wanted = fold(options.station);
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    const Row& row = sheet.rows[i];
    std::string_view id =
        station_column != nullptr ? row[station_column->index] : std::string_view(options.station);
    // Some files name their one station in the first row alone.
    if (id.empty() && !is_by_column && !stations.empty()) id = stations.begin()->first;
    const std::string key = fold(id);
    const auto day = stamps[i] ? stamps[i]->date->day(order) : std::nullopt;
    const auto placed = day ? tabular::place(row, *stamps[i], *day, zone) : std::nullopt;
    if (is_by_column && id.empty()) {
      report.skipped.push_back({row.line, "no station is named"});
    } else if (placed) {
      stations[spellings.try_emplace(key, id).first->second].push_back(*placed);
    } else if (!is_by_column || wanted.empty() || key == wanted) {
      report.skipped.push_back(
          {row.line, day ? fmt::format("the clocks of {} skip {}", zone.name(), columns.text(row))
                         : fmt::format("{} is no date and time", columns.text(row))});
    }
  }
  if (stations.empty()) {
    if (report.skipped.empty())
      return invalid("no row has the station {}; check --station and --station-column",
                     shown(options.station));
    return invalid("no row can be read (line {}: {}); check --date-order, --zone and --station-column",
                   report.skipped.back().line, report.skipped.back().reason);
  }
  if (station_column != nullptr) TRY(keep_wanted_station(stations, *station_column, options));

  Entries entries;
  for (auto& [id, rows] : stations) {
    for (const auto [line, is_told] : tabular::settle_repeated_hours(rows)) {
      report.notes.push_back(fmt::format("line {}: the clocks repeat this hour; {}", line,
                                         is_told ? "the order of the rows tells the two apart"
                                                 : "the file has it once, and it is taken as the first"));
    }
    std::vector<Entry>& own = entries[id];
    own.reserve(rows.size());
    for (const Placed& row : rows) own.push_back({*row.row, {{}, row.earlier}});
  }
  return entries;
}

}  // namespace pulso::exports

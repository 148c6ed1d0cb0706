#include "exports/timeline.h"

#include <algorithm>

#include "base/text.h"
#include "exports/columns.h"
#include "exports/date_order.h"
#include "exports/zone.h"

namespace pulso::exports {
namespace {

/// `later` differs from `earlier` in the hour that the clocks repeat.
struct Placed {
  const Row* row;
  Instant earlier;
  Instant later;

  bool is_repeated() const { return earlier != later; }
};

using PlacedRows = std::map<std::string, std::vector<Placed>>;

/// Settles one run of rows in a repeated hour, oldest first. Returns false if their order does not tell.
bool settle_run(std::span<Placed> run) {
  const auto turn = std::ranges::is_sorted_until(run, {}, &Placed::earlier);
  bool is_told = turn != run.end();
  Instant previous = Instant::min();
  for (auto row = run.begin(); row != run.end(); ++row) {
    // Without a step back, the rows are hourly or sorted by the clock, and a time's second row is the later.
    const bool is_later = turn != run.end() ? row >= turn : row->earlier == previous;
    previous = row->earlier;
    is_told |= is_later;
    if (is_later) row->earlier = row->later;
  }
  return is_told;
}

void settle_repeated_hours(std::vector<Placed>& rows, Notes& notes) {
  std::ptrdiff_t trend = 0;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].earlier != rows[i - 1].earlier) trend += rows[i].earlier > rows[i - 1].earlier ? 1 : -1;
  }
  if (trend < 0) std::ranges::reverse(rows);
  for (auto start = rows.begin();
       (start = std::find_if(start, rows.end(), std::mem_fn(&Placed::is_repeated))) != rows.end();) {
    const auto end = std::find_if(start, rows.end(), [&](const Placed& row) {
      return !row.is_repeated() || abs(row.earlier - start->earlier) > std::chrono::days(1);
    });
    const bool is_told = settle_run({start, end});
    notes.push_back(fmt::format("line {}: the clocks repeat this hour; {}", start->row->line,
                                is_told ? "the order of the rows tells the two apart"
                                        : "the file has it once, and it is taken as the first"));
    start = end;
  }
  if (trend < 0) std::ranges::reverse(rows);
}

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

/// Nothing for a time that the clocks skip.
std::optional<Placed> place(const Row& row, const Stamp& stamp, cctz::civil_day day,
                            const cctz::time_zone& zone) {
  // A spreadsheet leaves the clock out at midnight.
  const auto clock = stamp.clock.value_or(std::chrono::milliseconds(0));
  if (stamp.offset) {
    const Instant time = Date(std::chrono::days(day - cctz::civil_day(1970, 1, 1))) + clock - *stamp.offset;
    return Placed{&row, time, time};
  }
  const auto found = zone.lookup(cctz::civil_second(day) + clock / std::chrono::seconds(1));
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return std::nullopt;
  const auto fraction = clock % std::chrono::seconds(1);
  return Placed{&row, found.pre + fraction, found.post + fraction};
}

}  // namespace

Result<Entries> place_rows(const Sheet& sheet, const TimeColumns& columns, const Options& options,
                           Export& report) {
  const std::vector<std::optional<Stamp>> stamps = TRY(read_stamps(sheet, columns));
  const DateOrder order = TRY(find_date_order(sheet, columns, stamps, options, report.notes));
  cctz::time_zone zone;
  if (std::ranges::any_of(stamps, [](const auto& stamp) { return stamp && !stamp->offset; })) {
    zone = TRY(find_zone(sheet, columns, options, report.notes));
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
    const auto placed = day ? place(row, *stamps[i], *day, zone) : std::nullopt;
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
    settle_repeated_hours(rows, report.notes);
    std::vector<Entry>& own = entries[id];
    own.reserve(rows.size());
    for (const Placed& row : rows) own.push_back({*row.row, {{}, row.earlier}});
  }
  return entries;
}

}  // namespace pulso::exports

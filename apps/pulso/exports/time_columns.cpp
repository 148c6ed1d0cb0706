#include "exports/time_columns.h"

#include <algorithm>

#include "tabular/zones.h"

namespace pulso::exports {
namespace {

using tabular::BareClock;

/// What the cells of a column hold, by a sample.
struct Content {
  const Column* column = nullptr;
  bool is_date = false;
  /// Some date has a clock other than midnight.
  bool has_clock = false;
  bool has_zone = false;
  bool is_clock = false;
};

Content survey(const Sheet& sheet, const Column& column, bool is_named) {
  constexpr std::size_t kSampleRows = 101;
  Content content{.column = &column, .has_zone = column.has(kUtc)};
  const std::size_t count = std::min(sheet.rows.size(), kSampleRows);
  std::size_t filled = 0;
  std::size_t dates = 0;
  std::size_t clocks = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view cell = sheet.rows[i * sheet.rows.size() / count][column.index];
    if (cell.empty()) continue;
    ++filled;
    // Only a name makes a time of a bare number.
    if (!is_named && !cell.contains(':') && cell.find_first_of("-/") == cell.find_last_of("-/")) continue;
    if (const auto stamp = tabular::parse_stamp(cell); stamp && stamp->date) {
      ++dates;
      content.has_clock |= stamp->clock && stamp->clock->count() != 0;
      content.has_zone |= stamp->offset.has_value();
    } else if (tabular::parse_clock(cell, BareClock::kHourIfShort)) {
      ++clocks;
    }
  }
  content.is_date = 3 * dates > filled;
  content.is_clock = 3 * clocks > filled;
  return content;
}

/// The column whose name says `part` and nothing else.
const Column* find_part(const Sheet& sheet, Tags part) {
  const auto found = std::ranges::find_if(
      sheet.columns, [&](const Column& column) { return (column.tags & ~(kPlain | kUtc | kLow)) == part; });
  return found == sheet.columns.end() ? nullptr : &*found;
}

std::optional<Stamp> stamp_of_ordinal_day(std::string_view year_cell, std::string_view day_cell) {
  const int year = sibila::parse_integer<std::int16_t>(year_cell).value_or(0);
  const cctz::civil_day day(year, 1, sibila::parse_integer<std::int16_t>(day_cell).value_or(0));
  return day.year() == year ? tabular::stamp_of(day) : std::nullopt;
}

const Column* find_zone_column(const Sheet& sheet) {
  const auto found = std::ranges::find_if(sheet.columns, [](const Column& column) {
    return (column.tags & ~(kPlain | kTime | kHour | kUtc)) == kZone;
  });
  return found == sheet.columns.end() ? nullptr : &*found;
}

std::vector<Content> survey_candidates(const Sheet& sheet) {
  const Column* const zone = find_zone_column(sheet);
  std::vector<Content> contents;
  for (const Column& column : sheet.columns) {
    if (column.has(kMeasureTags | kHigh | kLow | kOther | kDew) || &column == zone) continue;
    contents.push_back(survey(sheet, column, column.has(kTimeTags | kUtc)));
  }
  std::ranges::stable_sort(contents, std::greater{}, [](const Content& content) {
    return std::tuple(content.column->has(kTimeTags | kUtc), content.has_clock, content.has_zone);
  });
  return contents;
}

const Column* find_clock(const std::vector<Content>& contents, const Column& date) {
  const Column* best = nullptr;
  for (const Content& content : contents) {
    const Column& column = *content.column;
    if (!content.is_clock || (column.has(kTimeTags) && !column.has(kTime | kHour))) continue;
    // A local date goes with a local clock, where there is a choice.
    if (best == nullptr ||
        (column.has(kTime | kHour) && best->has(kUtc) && !column.has(kUtc) && !date.has(kUtc)))
      best = &column;
  }
  return best;
}

}  // namespace

std::vector<const Column*> TimeColumns::all() const {
  std::vector<const Column*> columns = date;
  columns.insert(columns.end(), clock.begin(), clock.end());
  return columns;
}

std::optional<Stamp> TimeColumns::read(const Row& row) const {
  const auto joined = [&](const std::vector<const Column*>& columns, char mark) {
    std::string cells(row[columns[0]->index]);
    for (const Column* column : std::span(columns).subspan(1)) {
      if (cells.ends_with(".0")) cells.resize(cells.size() - 2);
      cells.append(1, mark).append(row[column->index]);
    }
    if (columns.size() > 1 && cells.ends_with(".0")) cells.resize(cells.size() - 2);
    return cells;
  };
  std::optional<Stamp> stamp = tabular::parse_stamp(joined(date, '-'));
  if (date.size() == 2) stamp = stamp_of_ordinal_day(row[date[0]->index], row[date[1]->index]);
  if (!stamp || !stamp->date) return std::nullopt;
  if (date.size() > 1) stamp->date->order = tabular::DateOrder::kYearFirst;
  const auto row_offset = zone == nullptr ? std::nullopt : tabular::parse_offset(fold(row[zone->index]));
  if (!stamp->offset) stamp->offset = row_offset;
  if (clock.empty()) return stamp;
  const std::optional<Stamp> time =
      tabular::parse_clock(joined(clock, ':'), is_hhmm ? BareClock::kHhmm : BareClock::kHourIfShort);
  if (!time) return std::nullopt;
  return Stamp{.date = stamp->date, .clock = time->clock, .offset = time->offset ? time->offset : row_offset};
}

std::string TimeColumns::text(const Row& row) const {
  std::vector<std::string> cells;
  for (const Column* column : all()) cells.emplace_back(row[column->index]);
  return shown(sibila::join(cells, " "));
}

Result<TimeColumns> find_time_columns(const Sheet& sheet, const Options& options) {
  const std::vector<Content> contents = survey_candidates(sheet);
  std::optional<Content> date;
  const Column* clock = nullptr;
  if (!options.date_column.empty())
    date = survey(sheet, *TRY(sheet.given("date-column", options.date_column)), true);
  if (!options.time_column.empty()) {
    const Content time = survey(sheet, *TRY(sheet.given("time-column", options.time_column)), true);
    if (!time.is_date) {
      clock = time.column;
    } else {
      return TimeColumns{.date = {time.column}, .zone = find_zone_column(sheet)};
    }
  }
  const auto found = std::ranges::find_if(contents, &Content::is_date);
  std::vector parts{find_part(sheet, kYear), find_part(sheet, kMonth), find_part(sheet, kDay)};
  if (parts[1] == nullptr || parts[2] == nullptr) parts = {parts[0], find_part(sheet, kDayOfYear)};
  const bool has_parts = std::ranges::count(parts, nullptr) == 0;
  if (!date && found != contents.end() && (found->column->has(kTimeTags | kUtc) || !has_parts)) date = *found;
  if (!date && !has_parts) {
    return invalid(
        "no column of dates that can be read was found; name it with --time-column, or with --date-column "
        "and --time-column if they are apart; {}",
        sheet.list_columns());
  }

  TimeColumns columns{.date = date ? std::vector{date->column} : parts, .zone = find_zone_column(sheet)};
  if (clock == nullptr && !(date && date->has_clock)) clock = find_clock(contents, *columns.date[0]);
  if (clock == nullptr) return columns;
  columns.clock = {clock};
  const auto has_cell = [&](const auto& test) {
    return std::ranges::any_of(sheet.rows, [&](const Row& row) { return test(row[clock->index]); });
  };
  const Column* const minute = find_part(sheet, kMinute);
  columns.is_hhmm = has_cell([](std::string_view cell) {
    return cell.size() > 2 && std::ranges::all_of(cell.substr(0, 3), sibila::is_digit) &&
           tabular::parse_clock(cell, BareClock::kHhmm);
  });
  // Beside a whole date, "Min" is more likely a minimum.
  if (minute != nullptr && (!date || !minute->has(kLow)) && !columns.is_hhmm &&
      !has_cell([](std::string_view cell) { return cell.contains(':'); })) {
    columns.clock.push_back(minute);
  }
  return columns;
}

}  // namespace pulso::exports

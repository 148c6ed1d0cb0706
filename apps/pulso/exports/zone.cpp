#include "exports/zone.h"

#include <algorithm>

#include "tabular/zones.h"

namespace pulso::exports {
namespace {

/// "Exported at 10:00 UTC" says nothing of the rows, so an offset counts only where a title is about zones.
std::optional<cctz::time_zone> zone_in_title(const Row& row) {
  std::string title;
  for (std::size_t i = 0; i < row.extent(); ++i) title.append(row[i]).append(" ");
  const std::vector<std::string> words = name_words(title);
  const bool is_about_zones =
      (tags_of(words) & kZone) != 0 || std::ranges::any_of(words, [](const std::string& word) {
        return is_among(word, "times horas horarios zeiten");
      });
  return tabular::find_zone_within(title, is_about_zones);
}

std::string zone_name(const cctz::time_zone& zone) {
  const std::string name = zone.name();
  return name.starts_with("Fixed/") ? name.substr(6, 9) : name;
}

/// Titles may be a small table of their own, with a zone or an offset below its name.
std::optional<cctz::time_zone> zone_below_name(const Row& names, const Row& values) {
  if (names.filled() < 3) return std::nullopt;
  for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
    const std::vector<std::string> words = name_words(names[i]);
    if ((tags_of(words) & kZone) == 0 || names[i].contains(':')) continue;
    const std::optional<int> count = sibila::parse_integer<int>(values[i]);
    if (!count) return tabular::parse_zone(values[i]);
    const std::chrono::seconds offset =
        std::ranges::count(words, "seconds") > 0 ? std::chrono::seconds(*count) : std::chrono::hours(*count);
    if (abs(offset) <= std::chrono::hours(14)) return cctz::fixed_time_zone(offset);
  }
  return std::nullopt;
}

bool keeps_standard_time(const TimeColumns& columns) {
  return std::ranges::any_of(
      columns.all(), [](const Column* column) { return column->says("lst") || column->says("standard"); });
}

Result<cctz::time_zone> find_named_zone(const Sheet& sheet, const TimeColumns& columns,
                                        const Options& options, Notes& notes) {
  const auto chosen = [&](const cctz::time_zone& zone, std::string_view why) {
    notes.push_back(fmt::format("zone: {} ({})", zone_name(zone), why));
    return zone;
  };
  const std::string_view over = options.zone.empty() ? "" : ", so --zone does not apply";
  for (const Column* column : columns.all()) {
    auto zone = tabular::find_zone_within(sibila::join(column->names), true);
    if (!zone && column->has(kUtc)) zone = cctz::utc_time_zone();
    if (zone) return chosen(*zone, fmt::format("{} says so{}", column->label(), over));
  }
  if (columns.zone != nullptr) {
    const Column& column = *columns.zone;
    const std::string_view name = sheet.rows[0][column.index];
    const auto is_same = [&](const Row& row) {
      return row[column.index] == name || row[column.index].empty();
    };
    const auto zone = tabular::parse_zone(name);
    if (zone && std::ranges::all_of(sheet.rows, is_same))
      return chosen(*zone, fmt::format("{} says so{}", column.label(), over));
  }
  for (std::size_t i = 1; i < sheet.titles.size(); ++i) {
    if (const auto zone = zone_below_name(sheet.titles[i - 1], sheet.titles[i]))
      return chosen(*zone, fmt::format("line {} says so{}", sheet.titles[i].line, over));
  }
  for (const Row& title : sheet.titles) {
    if (const auto zone = zone_in_title(title))
      return chosen(*zone, fmt::format("line {} says so{}", title.line, over));
  }
  if (const auto zone = tabular::parse_zone(options.zone)) return chosen(*zone, "--zone");
  if (columns.date[0]->is_named("valid"))
    return chosen(cctz::utc_time_zone(),
                  "as is usual in airport reports; give --zone if these are local times");
  if (const auto zone = tabular::parse_zone(options.fallback_zone))
    return chosen(*zone, "the station's own, since the file names none; --zone gives another");
  return invalid(
      "the file names no time zone; give one with --zone, such as --zone America/Lima or --zone UTC");
}

}  // namespace

Result<cctz::time_zone> find_zone(const Sheet& sheet, const TimeColumns& columns, cctz::year_t year,
                                  const Options& options, Notes& notes) {
  const cctz::time_zone zone = TRY(find_named_zone(sheet, columns, options, notes));
  const auto offset_in = [&](int month) {
    return zone.lookup(cctz::convert(cctz::civil_second(year, month, 1), zone)).offset;
  };
  if (!keeps_standard_time(columns) || offset_in(1) == offset_in(7)) return zone;
  const cctz::time_zone standard =
      cctz::fixed_time_zone(std::chrono::seconds(std::min(offset_in(1), offset_in(7))));
  notes.push_back(fmt::format("zone: the file keeps standard time, {}, all year", zone_name(standard)));
  return standard;
}

}  // namespace pulso::exports

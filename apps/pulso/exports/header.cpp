#include "exports/header.h"

#include <algorithm>

#include "exports/letters.h"
#include "exports/number.h"
#include "exports/stamp.h"
#include "exports/vocabulary.h"

namespace pulso::exports {
namespace {

constexpr std::size_t kMostTitleRows = 200;
constexpr std::size_t kMostExtraHeaderRows = 3;

bool looks_like_data(const Row& row) {
  std::size_t filled = 0;
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < std::min(row.size(), kMostColumns); ++i) {
    const std::string cell = fold(row[i]);
    if (is_missing_mark(cell)) continue;
    const auto numeral = parse_numeral(cell);
    const bool is_number = numeral && numeral->suffix.empty();
    if (!is_number && parse_stamp(cell)) return true;
    ++filled;
    numbers += is_number ? 1 : 0;
  }
  return numbers > 0 && 2 * numbers >= filled;
}

/// The row with the most names; failing that, the one before the data.
std::optional<std::size_t> find_main_header(std::span<const Row> rows, const Options& options) {
  rows = rows.first(std::min(rows.size(), kMostTitleRows));
  std::optional<std::size_t> best;
  std::size_t most = 1;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // A header that comes after data belongs to another table.
    if (best && rows[i].size() >= rows[*best].extent() && rows[i].size() > 2 && looks_like_data(rows[i]))
      break;
    const std::size_t count = count_names(rows[i], options);
    if (count > most || (best && count == most && rows[i].extent() > rows[*best].extent())) {
      best = i;
      most = count;
    }
  }
  if (best) return best;
  const auto data = std::ranges::find_if(rows, looks_like_data);
  if (data == rows.begin()) return std::nullopt;
  return data - rows.begin() - 1;
}

/// Titles are short and start at the left, as in "Station:;Tacna".
bool is_upper_header(const Row& row, const Row& main) {
  std::size_t filled = 0;
  for (std::size_t i = 0; i < row.size(); ++i) filled += row[i].empty() ? 0 : 1;
  return filled > 0 && !looks_like_data(row) &&
         (row[0].empty() || filled > std::max<std::size_t>(2, main.extent() / 2));
}

bool is_lower_header(const Row& row) {
  if (row.extent() < 2 || looks_like_data(row)) return false;
  for (std::size_t i = 0; i < std::min(row.size(), kMostColumns); ++i) {
    if ((tags_of(name_words(row[i])) & ~kUnknown) != 0) return true;
  }
  return false;
}

}  // namespace

std::size_t count_names(const Row& row, const Options& options) {
  if (looks_like_data(row)) return 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(row.size(), kMostColumns); ++i) {
    const auto is_it = [&](const std::string& name) { return !name.empty() && name == row[i]; };
    const bool is_given = is_it(options.time_column) || is_it(options.date_column) ||
                          std::ranges::any_of(options.columns.values, is_it);
    if (is_given || (tags_of(name_words(row[i])) & (kMeasureTags | kTimeTags)) != 0) ++count;
  }
  return count;
}

HeaderRows find_header(std::span<const Row> rows, const Options& options) {
  const std::optional<std::size_t> main = find_main_header(rows, options);
  std::size_t first = main.value_or(0);
  std::size_t end = main ? *main + 1 : 0;
  if (main) {
    while (first > 0 && *main - first < kMostExtraHeaderRows && is_upper_header(rows[first - 1], rows[*main]))
      --first;
    while (end < rows.size() && end - *main <= kMostExtraHeaderRows && is_lower_header(rows[end])) ++end;
  }
  return {main, first, end};
}

Result<char> find_separator(std::string_view text, const Options& options) {
  static constexpr auto kNamed = std::to_array<std::pair<std::string_view, char>>(
      {{"tab \\t", '\t'}, {"semicolon", ';'}, {"pipe", '|'}, {"comma", ','}});
  if (options.separator.size() == 1 && options.separator != "\"") return options.separator[0];
  for (const auto& [names, separator] : kNamed) {
    if (is_among(options.separator, names)) return separator;
  }
  if (!options.separator.empty())
    return invalid("--separator takes one character or tab, not {}", shown(options.separator));

  // Commas come last: they also stand in names and in numbers.
  constexpr std::size_t kSampleBytes = 1 << 17;
  char best = 0;
  int best_score = 0;
  for (const auto& [names, separator] : kNamed) {
    const Table table(text.substr(0, kSampleBytes), separator);
    const auto header = find_main_header(table.rows(), options);
    const auto rows = std::span(table.rows()).subspan(header.value_or(0));
    const auto split = std::ranges::count_if(rows, [](const Row& row) { return row.size() > 1; });
    if (split == 0 || 2 * split < std::ssize(rows)) continue;
    const int score = 1 + (split > 1 ? 1 : 0) + (header && count_names(rows[0], options) > 1 ? 1 : 0);
    if (score > best_score) std::tie(best, best_score) = std::pair(separator, score);
  }
  if (best != 0) return best;
  return invalid(
      "no table with commas, semicolons, tabs or bars between its columns was found; give --separator or "
      "--encoding, or save the file as CSV");
}

}  // namespace pulso::exports

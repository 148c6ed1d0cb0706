#include "exports/header.h"

#include <algorithm>

#include "exports/glossary.h"
#include "exports/vocabulary.h"

namespace pulso::exports {
namespace {

constexpr std::size_t kMostTitleRows = 200;

struct Separator {
  char mark;
  /// For --separator; the first is for the note.
  std::string_view names;
};

/// Commas come late, since they also stand in names and in numbers.
constexpr auto kSeparators = std::to_array<Separator>({{'\t', "tab \\t"},
                                                       {';', "semicolon"},
                                                       {'|', "bar pipe"},
                                                       {',', "comma"},
                                                       {tabular::kAligned, "spaces space"}});

tabular::CountNames name_counter(const Options& options) {
  return [&options](const Row& row, bool) { return count_names(row, options); };
}

/// A unit, or a name with a word that says something.
bool is_part_of_name(std::string_view cell) {
  const Tags tags = tags_of(name_words(cell));
  return tags == kPlain || (tags & ~(kPlain | kUnknown)) != 0;
}

Result<char> choose_separator(tabular::TextInput& input, const Options& options) {
  const std::optional<char> stated = TRY(tabular::take_stated_delimiter(input));
  if (options.separator == " ") return tabular::kAligned;
  if (options.separator.size() == 1 && options.separator != "\"") return options.separator[0];
  for (const auto& [mark, names] : kSeparators) {
    if (is_among(options.separator, names)) return mark;
  }
  if (!options.separator.empty())
    return invalid("--separator takes one character, tab or spaces, not {}", shown(options.separator));
  if (stated) return *stated;

  constexpr std::size_t kSampleBytes = 1 << 17;
  tabular::DelimiterSearch search{.count_names = name_counter(options),
                                  .limits = {.most_rows = 2 * kMostTitleRows}};
  for (const Separator& separator : kSeparators) search.candidates.push_back({separator.mark});
  if (const auto found = tabular::find_delimiter(input.window().substr(0, kSampleBytes), search))
    return found->delimiter;
  return invalid(
      "no table with commas, semicolons, tabs, bars or spaces between its columns was found; give "
      "--separator or "
      "--encoding, or save the file as CSV");
}

}  // namespace

std::size_t count_names(const Row& row, const Options& options) {
  if (tabular::looks_like_data(row)) return 0;
  if (find_glossary(row) != nullptr) return row.filled();
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(row.size(), kMostColumns); ++i) {
    const auto is_it = [&](const std::string& name) { return !name.empty() && name == row[i]; };
    const bool is_given = is_it(options.time_column) || is_it(options.date_column) ||
                          std::ranges::any_of(options.columns.values, is_it);
    if (is_given || (tags_of(name_words(row[i])) & (kMeasureTags | kTimeTags)) != 0) ++count;
  }
  return count > 1 ? count : 0;
}

Header find_header(std::span<const Row> rows, const Options& options) {
  const std::span<const Row> start = rows.first(std::min(rows.size(), kMostTitleRows));
  std::optional<std::size_t> main = tabular::find_names_row(start, name_counter(options));
  if (!main) {
    // Its names are not known, so it is the row before the data.
    const auto data = std::ranges::find_if(start, tabular::looks_like_data);
    if (data == start.begin()) return {};
    main = data - start.begin() - 1;
  }
  return {tabular::widen_header(rows, *main, is_part_of_name), main};
}

Result<char> find_separator(tabular::TextInput& input, const Options& options, Notes& notes) {
  const char mark = TRY(choose_separator(input, options));
  const auto* known = std::ranges::find(kSeparators, mark, &Separator::mark);
  notes.push_back(fmt::format("separator: {}", known == kSeparators.end()
                                                   ? shown({&mark, 1})
                                                   : std::string(split_words(known->names)[0])));
  return mark;
}

}  // namespace pulso::exports

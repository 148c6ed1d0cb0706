#include "exports/sheet.h"

#include <algorithm>
#include <span>

#include "base/text.h"
#include "exports/compass.h"
#include "exports/header.h"
#include "tabular/numbers.h"

namespace pulso::exports {
namespace {

using tabular::unaccented_name_key;

bool is_unknown(const std::string& word) {
  return tags_of({word}) == kUnknown;
}

void add_names(std::vector<Column>& columns, const Row& row, bool is_main) {
  Tags place = 0;
  for (Column& column : columns) {
    const std::string_view name = row[column.index];
    const std::vector<std::string> words = name_words(name);
    const Tags tags = tags_of(words);
    // A merged cell such as "Indoor" stands over the empty ones to its right.
    if (!name.empty()) place = tags == kIndoor || tags == kOutdoor ? tags : 0;
    column.tags |= place;
    if (!name.empty()) column.names.emplace_back(name);
    // Above or below the name, words that are not known describe a device, as "Acme UV & Solar Suite" does.
    if (!is_main && (tags == kUnknown || std::ranges::count_if(words, is_unknown) > 1)) continue;
    column.tags |= tags;
    column.words.insert(column.words.end(), words.begin(), words.end());
  }
}

/// A code gets the words of its meaning. A name that says enough takes only a unit or a zone from a legend.
void explain_codes(Sheet& sheet, const Row& names, Notes& notes) {
  sheet.glossary = find_glossary(names);
  const Glossary* const glossary = sheet.glossary;
  if (glossary != nullptr) notes.push_back(fmt::format("names: those of {}", glossary->service));
  for (Column& column : sheet.columns) {
    const std::string_view name = names[column.index];
    if (const auto meaning = glossary != nullptr ? glossary->meaning_of(name) : std::nullopt) {
      column.words = name_words(*meaning);
      column.tags = tags_of(column.words);
    } else if (const auto legend = find_in_legend(sheet.titles, name)) {
      std::vector<std::string> words = name_words(*legend);
      // "Date: 1 May, 10:00 UTC" and "Station: Wind Farm" are about the file, and explain no column.
      if (column.has(kStation) || (column.has(kTimeTags) && (tags_of(words) & kTimeTags) == 0)) continue;
      const bool is_code = column.has(kUnknown) || !column.has(kMeasureTags | kTimeTags);
      if (!is_code)
        std::erase_if(words,
                      [](const std::string& word) { return (tags_of({word}) & (kPlain | kUtc)) == 0; });
      column.tags = (is_code ? 0 : column.tags) | tags_of(words);
      // Last, where a unit is looked for first, stay the name's own words.
      column.words.insert(column.words.begin(), words.begin(), words.end());
    }
  }
}

/// Netatmo gives its modules' columns the same names, and says only in a title that a module is indoors.
void mark_indoor_module(Sheet& sheet) {
  const auto ends_in_indoor = [](const Row& title) {
    return title.extent() > 0 && title[title.extent() - 1] == "Indoor";
  };
  if (std::ranges::none_of(sheet.titles, ends_in_indoor)) return;
  for (Column& column : sheet.columns) {
    if (column.has(kHeat | kMoisture) && !column.has(kOutdoor)) column.tags |= kIndoor;
  }
}

/// It goes by rows, so that short rows below a wide header cost only the cells that they have.
void survey_cells(Sheet& sheet) {
  for (const Row& row : sheet.rows) {
    for (Column& column : std::span(sheet.columns).first(std::min(row.size(), sheet.columns.size()))) {
      const std::string_view cell = row[column.index];
      if (!column.has_values) column.has_values = !tabular::is_missing_mark(fold(cell));
      if (column.tags == kWind && !column.has_compass_points)
        column.has_compass_points = Compass().degrees(fold(cell)).has_value();
    }
  }
}

bool has_same_cells(const Row& a, const Row& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i] && fold(a[i]) != fold(b[i])) return false;
  }
  return a.extent() == b.extent();
}

bool starts_with_digit(const Row& row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].empty() && sibila::is_digit(row[i][0])) return true;
  }
  return false;
}

/// Keeps the rows that line up with a header of `size` cells, of which the first `named` have names.
void keep_aligned(std::vector<Row>& rows, std::size_t size, std::size_t named, Export& report) {
  // Some programs leave out the empty cells at a row's end. Where they are written, a short row is broken.
  const bool writes_empty_ends = std::ranges::any_of(
      rows, [&](const Row& row) { return row.size() >= named && row[named - 1].empty(); });
  const std::size_t last_line = rows.empty() ? 0 : rows.back().line;
  std::size_t short_rows = 0;
  std::erase_if(rows, [&](const Row& row) {
    const bool is_short = row.size() < named;
    const bool is_cut = is_short && (writes_empty_ends || (row.line == last_line && short_rows == 0));
    if (row.damage != nullptr) {
      report.skipped.push_back({row.line, row.damage});
    } else if (is_cut || (row.extent() > named && row.size() != size) ||
               (size > named && row.size() > size)) {
      report.skipped.push_back({row.line, fmt::format("the header has {} cells, and this row {}",
                                                      row.size() > size ? size : named, row.size())});
    } else {
      short_rows += is_short && row.size() > 1 ? 1 : 0;
      return false;
    }
    return true;
  });
  if (short_rows > 0)
    report.notes.push_back(
        fmt::format("rows shorter than the header: {}; their last cells count as empty", short_rows));
}

}  // namespace

bool Column::is_named(std::string_view name) const {
  const std::string wanted = unaccented_name_key(name);
  return std::ranges::any_of(names,
                             [&](const std::string& own) { return unaccented_name_key(own) == wanted; });
}

std::string Column::label() const {
  return fmt::format("column {} {}", index + 1, shown(sibila::join(names, " ")));
}

Result<const Column*> Sheet::given(std::string_view flag, std::string_view name) const {
  const auto number = sibila::parse_integer<std::size_t>(name);
  if (number && *number >= 1 && *number <= columns.size()) return &columns[*number - 1];
  // A name may be given without the unit that follows it.
  for (const bool is_whole : {true, false}) {
    std::vector<const Column*> found;
    for (const Column& column : columns) {
      const auto is_stem = [&](const std::string& own) {
        return unaccented_name_key(own.substr(0, own.find_first_of("(["))) == unaccented_name_key(name);
      };
      if (is_whole ? column.is_named(name) : std::ranges::any_of(column.names, is_stem))
        found.push_back(&column);
    }
    if (found.size() == 1) return found[0];
    if (found.size() > 1)
      return invalid("--{} {} fits {} and {}; give the number", flag, shown(name), found[0]->label(),
                     found[1]->label());
  }
  return invalid("--{} {} names no column; {}", flag, shown(name), list_columns());
}

std::string Sheet::list_columns() const {
  constexpr std::size_t kMostListed = 50;
  std::vector<std::string> parts;
  for (const Column& column : std::span(columns).first(std::min(columns.size(), kMostListed))) {
    const std::string name =
        column.names.empty() ? std::string(rows.empty() ? "" : rows[0][column.index]) : column.names[0];
    parts.push_back(fmt::format("{} {}", column.index + 1, shown(name)));
  }
  return "the columns are " + sibila::join(parts) + (columns.size() > kMostListed ? ", ..." : "");
}

Result<Sheet> make_sheet(const tabular::Grid& grid, const Options& options, Export& report) {
  const std::span<const Row> rows = grid.rows();
  if (rows.empty()) return invalid("the file has no rows");
  const Header found = find_header(rows, options);
  const std::optional<std::size_t> main = found.main;
  const std::span<const Row> header = rows.subspan(found.first, found.end - found.first);
  std::size_t size = rows[main.value_or(0)].size();
  std::size_t named = main ? 1 : std::max<std::size_t>(size, 1);
  for (const Row& row : header) named = std::max(named, row.extent());
  size = std::max(size, named);
  if (size > kMostColumns) return invalid("the table has more than {} columns; remove some", kMostColumns);

  Sheet sheet{.titles = {rows.begin(), header.begin()}};
  for (std::size_t i = 0; i < size; ++i) sheet.columns.push_back({.index = i});
  if (main) add_names(sheet.columns, rows[*main], true);
  for (const Row& row : header) {
    if (&row != &rows[*main]) add_names(sheet.columns, row, false);
  }
  if (main) explain_codes(sheet, rows[*main], report.notes);
  mark_indoor_module(sheet);
  report.notes.push_back(!main ? "header: none"
                         : header.size() == 1
                             ? fmt::format("header: line {}", header[0].line)
                             : fmt::format("header: lines {} to {}", header[0].line, header.back().line));

  for (const Row& row : rows.first(found.end)) {
    if (row.damage != nullptr)
      report.notes.push_back(fmt::format("line {} is not read: {}", row.line, row.damage));
  }

  for (const Row& row : rows.subspan(found.end)) {
    if (row[0].starts_with('#') && row.extent() == 1) continue;
    if (row.damage == nullptr &&
        std::ranges::any_of(header, [&](const Row& own) { return has_same_cells(row, own); }))
      continue;
    if (row.extent() >= named && !starts_with_digit(row) && count_names(row, options) > 0) {
      return invalid("line {} starts a table with another header; save each table as a file of its own",
                     row.line);
    }
    sheet.rows.push_back(row);
  }
  if (sheet.rows.empty()) return invalid("the file has no rows of data below its header");
  keep_aligned(sheet.rows, size, named, report);
  if (sheet.rows.empty()) {
    return invalid(
        "no row can be read (line {}: {}); check --separator and --encoding, and quote numbers that hold the "
        "separator",
        report.skipped[0].line, report.skipped[0].reason);
  }
  survey_cells(sheet);
  return sheet;
}

}  // namespace pulso::exports

#include "tools/files/csv_layout.h"

#include <algorithm>
#include <set>

#include "base/plural.h"
#include "base/text.h"
#include "tools/files/csv.h"

namespace sibila::tools::files {
namespace {

constexpr std::size_t kRowsSearched = 50;

/// One of the first records that are not blank.
struct Opening {
  std::uint64_t line = 0;
  std::vector<std::string> fields;
  std::size_t extent = 0;
  std::size_t filled = 0;
  /// How many of the fields name a column, and how many a key column.
  std::size_t names = 0;
  std::size_t keys = 0;
};

/// The start of the file, as one delimiter parts it.
struct Reading {
  char delimiter = ',';
  std::vector<Opening> rows;
  std::optional<std::size_t> header;
  /// Higher is likelier: the header's names, and then the rows that are as wide as they should be.
  std::pair<std::size_t, std::size_t> fit;
};

Result<std::vector<Opening>> read_openings(TextInput sample, CsvSyntax syntax, const Table& table) {
  std::vector<Opening> rows;
  for (CsvRecord record; rows.size() < kRowsSearched && TRY(record.read(sample, syntax));) {
    if (record.is_blank()) continue;
    Opening& row = rows.emplace_back(Opening{.line = record.line, .extent = record.extent()});
    for (const CsvRecord::Field& field : record.fields) {
      const std::optional<std::size_t> column = table.find(row.fields.emplace_back(field.text));
      row.filled += trim(field.text).empty() ? 0 : 1;
      row.names += column ? 1 : 0;
      row.keys += column && table.columns()[*column].is_key() ? 1 : 0;
    }
  }
  return rows;
}

/// The first of the rows that name the most columns, if it names enough. Below the first row, that takes
/// more.
std::optional<std::size_t> find_header(const std::vector<Opening>& rows) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Opening& row = rows[i];
    const bool is_enough =
        i == 0 ? row.keys > 0 || 2 * row.names >= row.filled : row.names == row.filled || row.names > 1;
    if (row.names > (best ? rows[*best].names : 0) && is_enough) best = i;
    if (best == 0 && i == 0 && row.names == row.filled && row.names > 1) break;
  }
  return best;
}

Result<Reading> choose_reading(const TextInput& input, std::string_view delimiters, const Table& table,
                               const Import& job) {
  const std::size_t width = job.columns.empty() ? table.columns().size() : job.columns.size();
  std::optional<Reading> best;
  for (const char delimiter : delimiters) {
    const bool has_backslashes =
        job.dialect ? job.dialect == Dialect::kCqlsh
                    : judge_backslashes(input.sample().window(), delimiter) == Backslashes::kFromCqlsh;
    Reading reading{delimiter, TRY(read_openings(input.sample(), {delimiter, has_backslashes}, table))};
    if (job.has_header != false) reading.header = find_header(reading.rows);
    reading.fit = {reading.header ? reading.rows[*reading.header].names : 0,
                   std::ranges::count_if(reading.rows, [width](const Opening& row) {
                     return row.extent <= width && row.fields.size() >= width;
                   })};
    if (!best || reading.fit > best->fit) best = std::move(reading);
  }
  if (job.has_header == true && !best->header && !best->rows.empty()) best->header = 0;
  return *std::move(best);
}

/// Those to try. Excel names one on a line of its own, which this passes.
Result<std::string> take_delimiters(TextInput& input, const Import& job) {
  std::string delimiters = ",;\t|";
  const std::string_view start = input.window().substr(0, 6);
  if (start.size() == 6 && start.starts_with("sep=") && line_size(start.substr(5), true) == 1 &&
      trim(start.substr(5)).empty())
    delimiters = TRY(input.take_line()).substr(4, 1);
  return job.delimiter ? std::string(1, *job.delimiter) : delimiters;
}

Result<> check_is_title(const Reading& reading, const std::string& file) {
  const Opening& header = reading.rows[*reading.header];
  for (const Opening& row : std::span(reading.rows).first(*reading.header)) {
    if (row.filled < header.filled && row.filled <= 2) continue;
    return invalid(
        "{}: line {} looks like a header, but line {} above it like a row. Give --skip {}, or --no-header",
        file, header.line, row.line, header.line - 1);
  }
  return {};
}

Result<std::vector<std::optional<std::size_t>>> map_names(const std::vector<std::string>& names,
                                                          bool is_header, const Table& table,
                                                          const Import& job) {
  std::vector<std::optional<std::size_t>> columns;
  std::set<std::size_t> seen;
  for (const std::string& name : names) {
    if (is_header ? trim(name).empty() || (job.ignores_unknown && !table.find(name)) : name == "-") {
      columns.emplace_back();
      continue;
    }
    const Result<std::size_t> column = table.require(name);
    if (!column) {
      return invalid(
          "{}{}", column.error().message,
          is_header ? " Leave it out with --ignore-unknown, or name the fields with --header --columns" : "");
    }
    if (!seen.insert(*column).second)
      return invalid("The column {} comes twice. Name the fields with --columns, and - for one to leave out",
                     excerpt(name));
    columns.emplace_back(*column);
  }
  return columns;
}

Result<std::vector<std::optional<std::size_t>>> map_fields(const Opening* header, const Table& table,
                                                           const Import& job) {
  if (job.columns.empty()) {
    if (header != nullptr) return map_names(header->fields, true, table, job);
    const std::vector<std::size_t> all = table.all();
    return std::vector<std::optional<std::size_t>>(all.begin(), all.end());
  }
  auto columns = TRY(map_names(job.columns, false, table, job));
  for (std::size_t i = 0;
       header != nullptr && !job.has_header && i < std::min(columns.size(), header->fields.size()); ++i) {
    if (const auto named = table.find(header->fields[i]); named && columns[i] && named != columns[i]) {
      return invalid(
          "Field {} is {} in the header, but {} in --columns. To overrule the header, add --header", i + 1,
          excerpt(header->fields[i]), excerpt(job.columns[i]));
    }
  }
  return columns;
}

std::size_t find_full_width(std::span<const Opening> rows, std::size_t width) {
  const bool is_even = !rows.empty() && std::ranges::all_of(rows, [&](const Opening& row) {
    return row.fields.size() == rows[0].fields.size() && row.extent <= width;
  });
  return is_even ? std::max(rows[0].fields.size(), width) : width;
}

}  // namespace

Result<CsvLayout> find_layout(TextInput& input, const Table& table, const Import& job, std::ostream& notes) {
  const std::string delimiters = TRY(take_delimiters(input, job));
  const Reading reading = TRY(choose_reading(input, delimiters, table, job));
  const Opening* header = reading.header ? &reading.rows[*reading.header] : nullptr;
  if (header != nullptr) TRY(check_is_title(reading, input.name()));
  CsvLayout layout{.delimiter = reading.delimiter, .columns = TRY(map_fields(header, table, job))};
  layout.full_width = find_full_width(
      std::span(reading.rows).subspan(reading.header ? *reading.header + 1 : 0), layout.columns.size());
  if (header == nullptr) return layout;

  if (reading.header > 0)
    notes << fmt::format("Skipped {} above the header.\n", count_of(header->line - input.line(), "line"));
  CsvRecord record;
  while (TRY(record.read(input, {layout.delimiter})) && record.line < header->line) {
  }
  layout.header = record.raw;
  layout.is_padded =
      header->extent > 1 && std::ranges::any_of(record.fields, [](const CsvRecord::Field& field) {
        return !field.is_quoted && !trim(field.text).empty() && trim(field.text) != field.text;
      });
  if (layout.is_padded)
    notes << "The header has spaces around its names, so those around all fields are dropped.\n";
  return layout;
}

}  // namespace sibila::tools::files

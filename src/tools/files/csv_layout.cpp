#include "tools/files/csv_layout.h"

#include <algorithm>
#include <set>

#include "base/plural.h"
#include "base/text.h"
#include "tabular/header.h"
#include "tools/files/csv.h"

namespace sibila::tools::files {
namespace {

using tabular::CsvRecord;
using tabular::CsvSyntax;

constexpr tabular::GridLimits kRowsSearched{.most_rows = 50, .most_lines_in_row = tabular::kSampleSize};

/// How many cells name a column, if they are enough for a header. Below the first row, that takes more.
std::size_t count_column_names(const tabular::Row& row, bool is_first, const Table& table) {
  std::size_t names = 0;
  bool has_key = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::optional<std::size_t> column = table.find(std::string(row[i]));
    names += column ? 1 : 0;
    has_key |= column && table.columns()[*column].is_key();
  }
  const bool is_enough = is_first ? has_key || 2 * names >= row.filled() : names == row.filled() || names > 1;
  return is_enough ? names : 0;
}

CsvSyntax choose_syntax(std::string_view sample, std::optional<char> delimiter, const Import& job,
                        tabular::DelimiterSearch search) {
  for (const char candidate : delimiter ? std::string(1, *delimiter) : ",;\t|") {
    const bool is_from_cqlsh = job.dialect ? job.dialect == Dialect::kCqlsh
                                           : judge_backslashes(sample, candidate) == Backslashes::kFromCqlsh;
    search.candidates.push_back(csv_syntax(candidate, is_from_cqlsh));
  }
  return tabular::find_delimiter(sample, search).value_or(search.candidates[0]);
}

/// The lines of `rows` count from the input's.
Result<> check_are_titles(std::span<const tabular::Row> rows, const tabular::Row& header,
                          const tabular::TextInput& input) {
  const std::uint64_t passed = input.line() - 1;
  for (const tabular::Row& row : rows) {
    if (row.filled() < header.filled() && row.filled() <= 2) continue;
    return invalid(
        "{}: line {} looks like a header, but line {} above it like a row. Give --skip {}, or --no-header",
        input.name(), passed + header.line, passed + row.line, passed + header.line - 1);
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

Result<std::vector<std::optional<std::size_t>>> map_fields(const std::vector<std::string>* header,
                                                           const Table& table, const Import& job) {
  if (job.columns.empty()) {
    if (header != nullptr) return map_names(*header, true, table, job);
    const std::vector<std::size_t> all = table.all();
    return std::vector<std::optional<std::size_t>>(all.begin(), all.end());
  }
  auto columns = TRY(map_names(job.columns, false, table, job));
  for (std::size_t i = 0;
       header != nullptr && !job.has_header && i < std::min(columns.size(), header->size()); ++i) {
    if (const auto named = table.find((*header)[i]); named && columns[i] && named != columns[i]) {
      return invalid(
          "Field {} is {} in the header, but {} in --columns. To overrule the header, add --header", i + 1,
          excerpt((*header)[i]), excerpt(job.columns[i]));
    }
  }
  return columns;
}

std::size_t find_full_width(std::span<const tabular::Row> rows, std::size_t width) {
  const bool is_even = !rows.empty() && std::ranges::all_of(rows, [&](const tabular::Row& row) {
    return row.size() == rows[0].size() && row.extent() <= width;
  });
  return is_even ? std::max(rows[0].size(), width) : width;
}

}  // namespace

Result<CsvLayout> find_layout(tabular::TextInput& input, const Table& table, const Import& job,
                              std::ostream& notes) {
  const std::optional<char> stated = TRY(tabular::take_stated_delimiter(input));
  const tabular::TextInput sample = input.sample();
  const tabular::CountNames count_names = [&](const tabular::Row& row, bool is_first) {
    return job.has_header == false ? 0 : count_column_names(row, is_first, table);
  };
  const std::size_t width = job.columns.empty() ? table.columns().size() : job.columns.size();
  const CsvSyntax syntax =
      choose_syntax(sample.window(), job.delimiter ? job.delimiter : stated, job,
                    {.count_names = count_names, .width = width, .limits = kRowsSearched});
  const tabular::Grid grid(sample.window(), syntax, kRowsSearched);
  const std::span<const tabular::Row> rows = grid.rows();
  std::optional<std::size_t> header = tabular::find_names_row(rows, count_names);
  if (job.has_header == true && !header && !rows.empty()) header = 0;

  CsvLayout layout{.delimiter = syntax.delimiter};
  if (!header) {
    layout.columns = TRY(map_fields(nullptr, table, job));
    layout.full_width = find_full_width(rows, layout.columns.size());
    return layout;
  }
  TRY(check_are_titles(rows.first(*header), rows[*header], input));
  const std::uint64_t lines_above = rows[*header].line - 1;
  for (std::uint64_t i = 0; i < lines_above; ++i) TRY(input.take_line());
  CsvRecord record;
  TRY(record.read(input, syntax));
  std::vector<std::string> names;
  for (const CsvRecord::Field& field : record.fields) names.emplace_back(field.text);
  layout.columns = TRY(map_fields(&names, table, job));
  layout.full_width = find_full_width(rows.subspan(*header + 1), layout.columns.size());
  if (*header > 0) notes << fmt::format("Skipped {} above the header.\n", count_of(lines_above, "line"));
  layout.header = record.raw;
  layout.is_padded =
      record.extent() > 1 && std::ranges::any_of(record.fields, [](const CsvRecord::Field& field) {
        return !field.is_quoted && !trim(field.text).empty() && trim(field.text) != field.text;
      });
  if (layout.is_padded)
    notes << "The header has spaces around its names, so those around all fields are dropped.\n";
  return layout;
}

}  // namespace sibila::tools::files

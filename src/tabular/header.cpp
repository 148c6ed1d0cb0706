#include "tabular/header.h"

#include <algorithm>

#include "tabular/numbers.h"
#include "tabular/stamp.h"
#include "tabular/words.h"

namespace sibila::tabular {
namespace {

constexpr std::size_t kMostExtraHeaderRows = 3;
/// Enough to tell what kind of row it is.
constexpr std::size_t kMostCellsJudged = 2000;

template <typename Test>
std::size_t count_cells(const Row& row, const Test& test) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(row.size(), kMostCellsJudged); ++i)
    count += !row[i].empty() && test(row[i]) ? 1 : 0;
  return count;
}

/// As in "Station: Tacna" or "Altitude:". The colon of "Time (HH:MM)" makes no label.
bool is_label(std::string_view cell) {
  return cell.substr(0, cell.find_first_of("([")).contains(':');
}

/// How like a table a sample is under one syntax. The members compare in their order.
struct TableFit {
  /// It has several names, and most rows below them are as wide.
  bool has_even_header = false;
  std::size_t names = 0;
  std::size_t even_rows = 0;

  auto operator<=>(const TableFit&) const = default;
};

TableFit fit_of_rows(std::span<const Row> rows, const DelimiterSearch& search) {
  TableFit fit;
  std::size_t least = search.width == 0 ? 2 : search.width;
  std::size_t most = search.width == 0 ? kMostCellsJudged : search.width;
  if (const std::optional<std::size_t> header = find_names_row(rows, search.count_names)) {
    fit.names = search.count_names(rows[*header], *header == 0);
    least = rows[*header].extent();
    most = rows[*header].size();
    rows = rows.subspan(*header + 1);
  }
  fit.even_rows = std::ranges::count_if(
      rows, [&](const Row& row) { return row.size() >= least && row.extent() <= most; });
  fit.has_even_header = fit.names > 1 && 2 * fit.even_rows >= rows.size();
  return fit;
}

}  // namespace

bool looks_like_data(const Row& row) {
  std::size_t filled = 0;
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < std::min(row.size(), kMostCellsJudged); ++i) {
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

std::optional<std::size_t> find_names_row(std::span<const Row> rows, const CountNames& count_names) {
  std::optional<std::size_t> best;
  std::size_t most = 0;
  const auto is_data_of_best = [&](std::size_t i) {
    return i < rows.size() && rows[i].size() >= std::max<std::size_t>(rows[*best].extent(), 3) &&
           looks_like_data(rows[i]);
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    // A header that comes after rows of data belongs to another table. One row may describe the file.
    if (best && is_data_of_best(i) && (is_data_of_best(i + 1) || is_data_of_best(i - 1))) break;
    const std::size_t count = count_names(rows[i], i == 0);
    if (count > most || (best && count == most && rows[i].extent() > rows[*best].extent())) {
      best = i;
      most = count;
    }
  }
  return best;
}

HeaderRows widen_header(std::span<const Row> rows, std::size_t names_row,
                        const std::function<bool(std::string_view cell)>& is_known) {
  const auto is_upper = [&](const Row& row) {
    // Titles are short and start at the left, or they are labels with values.
    const bool spans_columns =
        row[0].empty() || row.filled() > std::max<std::size_t>(2, rows[names_row].extent() / 2);
    return row.filled() > 0 && spans_columns && !looks_like_data(row) && count_cells(row, is_label) == 0 &&
           2 * count_cells(row, is_known) >= row.filled();
  };
  const auto is_lower = [&](const Row& row) {
    return row.extent() > 1 && !looks_like_data(row) && count_cells(row, is_known) > 0;
  };
  HeaderRows header{names_row, names_row + 1};
  while (header.first > 0 && names_row - header.first < kMostExtraHeaderRows &&
         is_upper(rows[header.first - 1]))
    --header.first;
  while (header.end < rows.size() && header.end - names_row <= kMostExtraHeaderRows &&
         is_lower(rows[header.end]))
    ++header.end;
  return header;
}

Result<std::optional<char>> take_stated_delimiter(TextInput& input) {
  const std::string_view start = input.window().substr(0, 6);
  if (start.size() < 6 || !start.starts_with("sep=") || (start[5] != '\r' && start[5] != '\n'))
    return std::nullopt;
  return TRY(input.take_line())[4];
}

std::optional<CsvSyntax> find_delimiter(std::string_view sample, const DelimiterSearch& search) {
  std::optional<CsvSyntax> best;
  TableFit best_fit;
  for (const CsvSyntax& syntax : search.candidates) {
    const TableFit fit = fit_of_rows(Grid(sample, syntax, search.limits).rows(), search);
    // Any prose has spaces, and a delimiter that works says more than they do.
    if (syntax.delimiter == kAligned && (!fit.has_even_header || best_fit.has_even_header)) continue;
    if (fit > best_fit) {
      best = syntax;
      best_fit = fit;
    }
  }
  return best;
}

}  // namespace sibila::tabular

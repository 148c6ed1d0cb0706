#pragma once

#include <functional>
#include <optional>
#include <span>

#include "tabular/grid.h"

/// Finds how a file parts its cells, and which of its rows are the header.
namespace sibila::tabular {

/// How many cells of a row are names that the caller knows; 0 if the row cannot be its header.
using CountNames = std::function<std::size_t(const Row& row, bool is_first)>;

/// Whether it has a date or a time, or mostly numbers.
bool looks_like_data(const Row& row);

/// The first of the rows with the most names, before the data starts.
std::optional<std::size_t> find_names_row(std::span<const Row> rows, const CountNames& count_names);

/// The rows from `first` to before `end`.
struct HeaderRows {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// The row of names, with those around it that group the columns or give their units, and without titles.
/// `is_known` says whether a cell could be part of a column's name.
HeaderRows widen_header(std::span<const Row> rows, std::size_t names_row,
                        const std::function<bool(std::string_view cell)>& is_known);

/// Passes the line `sep=;` with which Excel may start a file, and gives its delimiter.
Result<std::optional<char>> take_stated_delimiter(TextInput& input);

struct DelimiterSearch {
  /// Of those that fit equally, the first is chosen.
  std::vector<CsvSyntax> candidates;
  CountNames count_names;
  /// How many cells the rows of a file without a header should have; 0 for any number above one.
  std::size_t width = 0;
  GridLimits limits;
};

/// The syntax under which the sample is most like a table with a header. Nothing if it is like one under
/// none.
std::optional<CsvSyntax> find_delimiter(std::string_view sample, const DelimiterSearch& search);

}  // namespace sibila::tabular

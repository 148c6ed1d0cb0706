#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tabular/csv.h"

namespace sibila::tabular {

/// As a delimiter, it means columns that are aligned with spaces.
inline constexpr char kAligned = '\0';

struct GridLimits {
  std::size_t most_rows = std::numeric_limits<std::size_t>::max();
  /// A quote that stays open for longer is a stray one, and must not swallow the rows after it.
  std::size_t most_lines_in_row = 9;
};

/// The rows of a text that are not blank, with trimmed cells, in memory. Rows point into their grid.
class Grid {
 public:
  class Row {
   public:
    /// Empty beyond the row's end.
    std::string_view operator[](std::size_t column) const;
    std::size_t size() const { return size_; }
    /// The size without the empty cells at the end.
    std::size_t extent() const;
    /// How many cells are not empty.
    std::size_t filled() const;

    /// From 1.
    std::uint32_t line = 0;
    /// Why the row has no cells, or null.
    const char* damage = nullptr;

   private:
    friend class Grid;
    const Grid* grid_ = nullptr;
    std::uint32_t first_ = 0;
    std::uint32_t size_ = 0;
  };

  /// `text` has less than 4 GiB.
  Grid(std::string_view text, CsvSyntax syntax, GridLimits limits = {}, std::uint32_t first_line = 1);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  std::span<const Row> rows() const { return rows_; }

 private:
  void add_row(std::uint32_t line, std::span<const CsvRecord::Field> fields, const char* damage);

  std::string cells_;
  /// Cell i of the grid is cells_[bounds_[i], bounds_[i + 1]).
  std::vector<std::uint32_t> bounds_{0};
  std::vector<Row> rows_;
};

using Row = Grid::Row;

}  // namespace sibila::tabular

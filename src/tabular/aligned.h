#pragma once

#include <string_view>
#include <vector>

#include "tabular/csv.h"

namespace sibila::tabular {

/// Parts the lines of a table whose columns have only spaces between them.
///
///                     Temp    Out
///       Date    Time   Out    Hum
///     15/03/24  1:00  15.1     90
///     15/03/24 11:00           92
///     ^^^^^^^^ ^^^^^  ^^^^     ^^
///
/// A column is a run of places that the first rows of numbers fill. A line with a word for each column is
/// taken in order. In any other line a word goes to the nearest column, so a gap moves no later value.
class AlignedColumns {
 public:
  explicit AlignedColumns(std::string_view text);

  /// The fields are views of `line`.
  std::vector<CsvRecord::Field> split(std::string_view line) const;

  /// Counted in characters; `end` is past the last.
  struct Span {
    std::size_t start = 0;
    std::size_t end = 0;
  };

 private:
  std::size_t nearest_column(Span word) const;

  /// From left to right. Empty if the rows do not line up, and then each word is a field.
  std::vector<Span> columns_;
};

}  // namespace sibila::tabular

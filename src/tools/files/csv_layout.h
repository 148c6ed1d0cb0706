#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tabular/input.h"
#include "tools/files/files.h"
#include "tools/files/table.h"

namespace sibila::tools::files {

/// Where a CSV file has its rows, and which field is which column.
struct CsvLayout {
  char delimiter = ',';
  /// As the file has it. Empty if there is none.
  std::string header;
  /// Nothing for a field that is left out.
  std::vector<std::optional<std::size_t>> columns;
  /// Whether a space follows each delimiter, as in a file that was typed.
  bool is_padded = false;
  /// The number of fields in a row, with the empty ones that all rows may have at their end.
  std::size_t full_width = 0;
};

/// Moves the input past the header, and past any title above it.
Result<CsvLayout> find_layout(tabular::TextInput& input, const Table& table, const Import& job,
                              std::ostream& notes);

}  // namespace sibila::tools::files

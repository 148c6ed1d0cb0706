#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "tabular/input.h"
#include "tools/files/files.h"
#include "tools/files/table.h"

namespace sibila::tools::files {

using tabular::TextInput;

/// A row of a file, still as text. Its views last until the next is read.
struct FileRow {
  struct Cell {
    std::size_t column = 0;
    std::optional<std::string_view> text;
    /// A number of JSON, whose decimal mark is not in doubt.
    bool has_point = false;
  };

  std::uint64_t line = 0;
  std::string_view raw;
  /// No column comes twice.
  std::vector<Cell> cells;
  /// Whether its nulls delete what is stored.
  bool may_delete = true;
  std::optional<Error> fault;
  /// For the texts that are no part of `raw`.
  std::deque<std::string> decoded;

  void start(std::uint64_t at_line, std::string_view text) {
    line = at_line;
    raw = text;
    cells.clear();
    may_delete = true;
    fault.reset();
    decoded.clear();
  }
};

class RowReader {
 public:
  virtual ~RowReader() = default;

  /// False at the end. An error ends the import, where a row's fault does not.
  virtual Result<bool> read(TextInput& input, FileRow& row) = 0;

  /// Those that a row may have.
  std::vector<std::size_t> columns;
  /// Whether the file is of a kind that often has decimal commas.
  bool suggests_commas = false;
  /// Set if the first row is taken for data only because it names no column.
  bool doubts_first_row = false;
};

/// These move the input to its first row. The arguments outlive the reader.
Result<std::unique_ptr<RowReader>> open_csv(TextInput& input, const Table& table, const Import& job,
                                            std::ostream& notes);
Result<std::unique_ptr<RowReader>> open_json_lines(TextInput& input, const Table& table, const Import& job);

}  // namespace sibila::tools::files

#pragma once

#include <span>
#include <string>

#include "session/access.h"
#include "tools/files/files.h"
#include "tools/files/spreadsheet.h"

namespace sibila::tools::files {

/// Spells the first `width` columns of a query's rows as CSV.
class CsvWriter {
 public:
  CsvWriter(const Export& job, std::size_t width);

  /// All that comes before the first row.
  std::string start(std::span<const std::string> names);
  void append_row(std::string& out, const session::Answer& page, std::size_t row);

  const FormulaGuard& guard() const { return guard_; }

 private:
  /// Into `text_`.
  void spell(const types::Type& type, BytesView value);
  void end_field(std::string& out, std::size_t column) const;

  const Export& job_;
  const std::size_t width_;
  const char delimiter_;
  const bool is_for_spreadsheet_;
  FormulaGuard guard_;
  std::string text_;
};

}  // namespace sibila::tools::files

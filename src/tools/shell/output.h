#pragma once

#include <ostream>

#include "sibila/rows.h"
#include "tools/display.h"
#include "tools/files/spreadsheet.h"

namespace sibila::tools {

enum class Format { kTable, kCsv, kJson };

/// Prints one result, a page at a time.
class ResultPrinter {
 public:
  /// A table that would be wider than `widest_table` gets a line for each value instead.
  ResultPrinter(std::ostream& out, Format format, bool guards_formulas, std::size_t widest_table)
      : out_(out), format_(format), guard_(guards_formulas, ','), widest_table_(widest_table) {}

  void print(const Rows& page);
  void finish();
  bool has_columns() const { return has_columns_; }
  const files::FormulaGuard& guard() const { return guard_; }

 private:
  void print_table(const Rows& page);
  /// The first of `lines` has the names of the columns.
  void print_expanded(const TextLines& lines);
  void print_csv(const Rows& page);
  void print_json(const Rows& page);
  std::string csv_field(std::string text, bool may_hold_text);

  std::ostream& out_;
  Format format_;
  files::FormulaGuard guard_;
  std::size_t widest_table_;
  bool has_columns_ = false;
  bool is_description_ = false;
  std::size_t rows_ = 0;
};

}  // namespace sibila::tools

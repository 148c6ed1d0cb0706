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
  ResultPrinter(std::ostream& out, Format format, bool guards_formulas)
      : out_(out), format_(format), guard_(guards_formulas, ',') {}

  void print(const Rows& page);
  void finish();
  const files::FormulaGuard& guard() const { return guard_; }

 private:
  void print_table(const Rows& page);
  void print_csv(const Rows& page);
  void print_json(const Rows& page);
  std::string csv_field(std::string text, bool may_hold_text);

  std::ostream& out_;
  Format format_;
  files::FormulaGuard guard_;
  bool has_columns_ = false;
  bool is_description_ = false;
  std::size_t rows_ = 0;
};

}  // namespace sibila::tools

#pragma once

#include <ostream>

#include "sibila/rows.h"

namespace sibila::tools {

enum class Format { kTable, kCsv, kJson };

/// Prints one result, a page at a time.
class ResultPrinter {
 public:
  ResultPrinter(std::ostream& out, Format format) : out_(out), format_(format) {}

  void print(const Rows& page);
  void finish();

 private:
  void print_table(const Rows& page);
  void print_csv(const Rows& page);
  void print_json(const Rows& page);

  std::ostream& out_;
  Format format_;
  bool has_columns_ = false;
  bool is_description_ = false;
  std::size_t rows_ = 0;
};

/// How many cells of a terminal the UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// Such as "2.5 MB".
std::string size_text(std::int64_t bytes);

/// With its control characters spelled out, so that stored text cannot drive the terminal.
std::string printable(std::string_view text, bool keep_line_ends = false);

}  // namespace sibila::tools

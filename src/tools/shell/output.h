#pragma once

#include <ostream>

#include "sibila/rows.h"
#include "tools/display.h"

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

}  // namespace sibila::tools

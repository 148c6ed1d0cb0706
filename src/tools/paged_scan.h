#pragma once

#include "base/result.h"
#include "sibila/session.h"

namespace sibila::tools {

/// Reads a SELECT in pages that start small, and then hold about a megabyte, however large the rows are.
/// One that the server will not page comes whole.
class PagedScan {
 public:
  static constexpr std::int64_t kMostRows = 5000;

  PagedScan(Session& session, Statement select) : session_(session), select_(std::move(select)) {}

  /// After a failure it may be called again, and asks for less of the same page.
  Result<Rows> next(std::int64_t most_rows = kMostRows);
  bool is_done() const { return is_done_; }

 private:
  Session& session_;
  Statement select_;
  std::int64_t page_rows_ = 10;
  bool is_done_ = false;
};

}  // namespace sibila::tools

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sibila::tools::arrow {

/// What a stream is to hold: a table, or else the result of a SELECT.
struct Request {
  std::string table;
  std::vector<std::string> columns;  ///< Of the table. None stands for all.
  std::string cql;
  bool only_describes = false;

  static Result<Request> parse(std::string_view json);
};

}  // namespace sibila::tools::arrow

#pragma once

#include "base/result.h"
#include "design/model/model.h"

namespace sibila::design {

struct InputFile {
  std::string name;
  std::string bytes;
  std::size_t first_line = 1;  ///< A dump comes in pieces, without the rows between them.
};

/// Fills in `model` from PostgreSQL's SQL. Queries may come before the tables that they read.
Result<> read_model(const std::vector<InputFile>& files, Model& model);

}  // namespace sibila::design

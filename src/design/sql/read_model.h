#pragma once

#include "base/result.h"
#include "design/model/model.h"

namespace sibila::design {

struct InputFile {
  std::string name;
  std::string bytes;
};

/// Fills in `model` from PostgreSQL's SQL. Queries may come before the tables that they read.
Result<> read_model(const std::vector<InputFile>& files, Model& model);

}  // namespace sibila::design

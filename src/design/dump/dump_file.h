#pragma once

#include <fstream>

#include "design/sql/read_model.h"

namespace sibila::design {

/// A file in pg_dump's plain format. It is read several times, since its keys come after its rows.
struct Dump {
  std::string name;
  std::ifstream stream;
};

struct Inputs {
  /// All the SQL. Of a dump, that is the pieces between its rows.
  std::vector<InputFile> files;
  std::vector<Dump> dumps;
};

/// Adds a file, or standard input for "-". A pipe is first copied to a temporary file, which has no name.
Result<> add_input(const std::string& argument, Inputs& inputs);

}  // namespace sibila::design

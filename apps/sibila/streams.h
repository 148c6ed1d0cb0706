#pragma once

#include <iostream>

#include "base/file.h"

namespace sibila::app {

struct Input {
  std::string name;
  std::string bytes;
};

/// A file, or standard input for "-".
inline Result<Input> read_input(const std::string& argument) {
  if (argument == "-") return Input{"stdin", TRY(read_file("/dev/stdin"))};
  return Input{argument, TRY(read_file(argument))};
}

/// Fails if any of standard output was lost, as on a full disk.
inline Result<> flush_output() {
  if (!std::cout.flush()) return fail(ErrorCode::kIo, "Cannot write the output");
  return {};
}

}  // namespace sibila::app

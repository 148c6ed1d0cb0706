#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sibila::app {

struct ConfigLine {
  std::string place;  ///< FILE:LINE, for messages.
  std::string_view name;
  /// Without its quotes and its comment. A bad name is the better thing to report, so this may be an error.
  Result<std::string_view> value;
};

/// Visits the NAME = VALUE lines of a --config file.
Result<> read_config_file(const std::string& path, const std::function<Result<>(const ConfigLine&)>& visit);

}  // namespace sibila::app

#pragma once

#include <fmt/core.h>

/// Lines on standard error. Users' values and secrets never go in them.
namespace sibila::log {

enum class Level { kInfo, kWarning, kError, kOff };

/// Lines below this level are dropped. It starts at kWarning, which suits an embedded database.
void set_level(Level level);
void write(Level level, fmt::string_view format, fmt::format_args arguments);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... arguments) {
  write(Level::kInfo, format, fmt::make_format_args(arguments...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... arguments) {
  write(Level::kWarning, format, fmt::make_format_args(arguments...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... arguments) {
  write(Level::kError, format, fmt::make_format_args(arguments...));
}

}  // namespace sibila::log

#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace sibila::log {
namespace {

spdlog::level::level_enum spdlog_level(Level level) {
  switch (level) {
    case Level::kInfo: return spdlog::level::info;
    case Level::kWarning: return spdlog::level::warn;
    case Level::kError: return spdlog::level::err;
    default: return spdlog::level::off;
  }
}

/// Kept out of spdlog's registry, which belongs to the application that embeds us.
spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("sibila", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    made.set_level(spdlog::level::warn);
    return made;
  }();
  return instance;
}

}  // namespace

void set_level(Level level) {
  logger().set_level(spdlog_level(level));
}

void write(Level level, fmt::string_view format, fmt::format_args arguments) {
  logger().log(spdlog_level(level), fmt::vformat(format, arguments));
}

}  // namespace sibila::log

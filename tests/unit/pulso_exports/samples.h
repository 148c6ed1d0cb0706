#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <cctz/time_zone.h>
#include <gmock/gmock.h>
#include <unicode/unistr.h>

#include "exports/export_file.h"

namespace pulso::exports {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Values = decltype(Reading::values);
inline constexpr std::nullopt_t kNone = std::nullopt;

/// Reads for a station in Lima, unless `options` has a zone.
inline Export read(std::string_view bytes, Options options = {}) {
  if (options.zone.empty()) options.fallback_zone = "America/Lima";
  auto result = read_export(bytes, options);
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

inline std::string refusal(std::string_view bytes, const Options& options = {.zone = "UTC"}) {
  const auto result = read_export(bytes, options);
  return result ? "not refused" : result.error().message;
}

inline std::vector<Reading> readings(const Export& file) {
  return file.stations.begin()->second;
}

/// In UTC.
inline std::vector<std::string> times(const Export& file) {
  std::vector<std::string> texts;
  for (const Reading& reading : readings(file))
    texts.push_back(cctz::format("%Y-%m-%d %H:%M", reading.time, cctz::utc_time_zone()));
  return texts;
}

inline std::vector<std::optional<double>> series(const Export& file,
                                                 Measure measure = Measure::kTemperature) {
  std::vector<std::optional<double>> values;
  for (const Reading& reading : readings(file)) values.push_back(reading[measure]);
  return values;
}

inline std::vector<std::size_t> lines(const std::vector<Remark>& remarks) {
  std::vector<std::size_t> numbers;
  numbers.reserve(remarks.size());
  for (const Remark& remark : remarks) numbers.push_back(remark.line);
  return numbers;
}

inline std::string encoded(std::string_view utf8, const char* encoding) {
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(utf8);
  std::string bytes(4 * utf8.size() + 4, '\0');
  bytes.resize(wide.extract(0, wide.length(), bytes.data(), bytes.size(), encoding));
  return bytes;
}

}  // namespace pulso::exports

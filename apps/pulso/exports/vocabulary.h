#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pulso::exports {

/// What a word in a column's name says. Each is a bit of Tags.
enum Tag : std::uint32_t {
  kHeat = 1 << 0,
  kMoisture = 1 << 1,
  kBarometer = 1 << 2,
  kWind = 1 << 3,
  kSpeed = 1 << 4,
  kGust = 1 << 5,
  kBearing = 1 << 6,
  kPrecipitation = 1 << 7,
  kDate = 1 << 8,
  kTime = 1 << 9,
  kYear = 1 << 10,
  kMonth = 1 << 11,
  kDay = 1 << 12,
  kHour = 1 << 13,
  kMinute = 1 << 14,
  kStation = 1 << 15,
  kOutdoor = 1 << 16,
  kIndoor = 1 << 17,
  /// Indoors, or inches.
  kIn = 1 << 18,
  kHigh = 1 << 19,
  kLow = 1 << 20,
  kDew = 1 << 21,
  /// Something that Pulso does not keep.
  kOther = 1 << 22,
  kSeaLevel = 1 << 23,
  kAbsolute = 1 << 24,
  kTotal = 1 << 25,
  kZone = 1 << 26,
  kUtc = 1 << 27,
  /// Known, and changes nothing.
  kPlain = 1 << 28,
  kUnknown = 1 << 29,
  kDayOfYear = 1 << 30,
};
using Tags = std::uint32_t;

inline constexpr Tags kMeasureTags =
    kHeat | kMoisture | kBarometer | kWind | kSpeed | kGust | kBearing | kPrecipitation;
inline constexpr Tags kTimeTags = kDate | kTime | kYear | kMonth | kDay | kDayOfYear | kHour | kMinute;

/// The folded words of a name, with codes spelt out (tmpf), compounds split (outTemp, Luftdruck) and units
/// made one word (kmh).
std::vector<std::string> name_words(std::string_view name);

Tags tags_of(const std::vector<std::string>& words);

}  // namespace pulso::exports

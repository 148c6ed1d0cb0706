#pragma once

#include <string_view>

/// An origin says where a reading came from, so that all of one origin can be taken out again. It is one of
/// these two, or the id of an import.
namespace pulso {

inline constexpr std::string_view kLive;
inline constexpr std::string_view kSimulated = "(simulada)";

constexpr bool is_import(std::string_view origin) {
  return origin != kLive && origin != kSimulated;
}

}  // namespace pulso

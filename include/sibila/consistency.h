#pragma once

#include <cstdint>

namespace sibila {

/// How many replicas must answer. The values are the native protocol's.
enum class Consistency : std::uint16_t {
  kAny = 0,
  kOne,
  kTwo,
  kThree,
  kQuorum,
  kAll,
  kLocalQuorum,
  kEachQuorum,
  kSerial,
  kLocalSerial,
  kLocalOne,
};

}  // namespace sibila

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sibila/consistency.h"

namespace sibila::ring {

/// As CQL tools spell it: "LOCAL_QUORUM".
std::string_view name_of(Consistency level);

/// The level of that name, in any case.
std::optional<Consistency> parse_consistency(std::string_view name);

/// The level with that code in the native protocol.
std::optional<Consistency> consistency_from_code(std::uint16_t code);

/// How many of `copies` replicas must answer; for a level that is local or for each, of one data centre's.
int replicas_needed(Consistency level, int copies);

/// Whether it is a level for the Paxos phase of a conditional write.
inline bool is_serial(Consistency level) {
  return level == Consistency::kSerial || level == Consistency::kLocalSerial;
}

}  // namespace sibila::ring

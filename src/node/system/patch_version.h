#pragma once

#include <cstdint>

#include "base/result.h"

namespace sibila::node {

/// The encoding of the patches that system.backup gives and system.restore takes. A tool names the one that
/// it speaks, so that a tool and a server of different releases refuse each other before any data moves.
inline constexpr std::int32_t kPatchVersion = 2;

inline Failure tool_of_another_release() {
  return invalid("The tool and the server encode data differently. Use the `sibila` of the server's release");
}

}  // namespace sibila::node

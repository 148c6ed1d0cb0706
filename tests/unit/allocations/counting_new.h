#pragma once

#include <cstdint>

namespace sibila {

/// The calls of operator new so far, by all threads but those left out.
std::uint64_t allocation_count();
void leave_this_thread_uncounted();

}  // namespace sibila

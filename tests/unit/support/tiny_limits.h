#pragma once

#include "store/options.h"

namespace sibila {

/// With these, a few dozen rows cause flushes and compactions, and fill trees of pages.
inline constexpr store::Limits kTinyLimits{
    .memtable = 4 << 10,
    .cache = 64 << 10,
    .least_segment = 512,
    .least_tier = 256,
    .pages = {.entries = 3, .entries_of_large_partition = 2, .children = 3}};

}  // namespace sibila

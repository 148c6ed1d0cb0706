#pragma once

#include "tools/bench/workload.h"

namespace sibila::tools {

/// A scan reads each table as this many ranges of tokens, one to an operation.
inline constexpr std::uint64_t kScanRanges = 256;

MakeWorkload make_ingest;
MakeWorkload make_backfill;
MakeWorkload make_latest;
MakeWorkload make_point;
MakeWorkload make_slice;
MakeWorkload make_mix;
MakeWorkload make_scan;
MakeWorkload make_count;
MakeWorkload make_average;
MakeWorkload make_counter;
MakeWorkload make_conditional;
MakeWorkload make_cycle;

}  // namespace sibila::tools

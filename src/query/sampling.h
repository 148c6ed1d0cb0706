#pragma once

#include "query/planner.h"
#include "query/write/batch.h"

namespace sibila::query {

using SamplePtr = std::unique_ptr<StatementLog::Sample>;

/// Null for all but a few of the reads and writes of users' tables. Its cost is yet to be filled in.
SamplePtr draw_sample(const Planned& planned, const Environment& environment);
SamplePtr draw_sample(std::span<const BatchEntry> entries, const Environment& environment);

}  // namespace sibila::query

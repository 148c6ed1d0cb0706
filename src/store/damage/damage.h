#pragma once

#include "model/token_ranges.h"
#include "store/segment/segment_writer.h"

/// Finding what a disk has spoilt in a segment, and saving the rest. All of it blocks.
namespace sibila::store {

/// Whether the whole file still has its CRC. It decodes nothing.
Result<bool> is_intact(SegmentFiles& files, const Segment& segment);

/// The tokens of the partitions that cannot all be read. Afterwards SegmentFiles::is_damaged() tells whether
/// there are any.
///
/// Each range starts at the last token of the sound page before. So a walk over other tokens meets its end in
/// that page, and never loads the damaged one.
Result<model::TokenRanges> find_damage(SegmentFiles& files, const Segment& segment);

/// Writes all of a segment but for the partitions with those tokens, which include what find_damage() gives.
Result<> salvage(SegmentFiles& files, const Segment& segment, std::span<const model::TokenRange> left_out,
                 SegmentWriter& writer);

}  // namespace sibila::store

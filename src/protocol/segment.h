#pragma once

#include "base/bytes.h"
#include "base/result.h"

/// Version 5 carries its frames in checksummed segments.
namespace sibila::protocol {

inline constexpr std::size_t kMaxSegmentPayload = (1 << 17) - 1;

/// `self_contained` says that the payload is whole frames, and not a part of a large one.
void append_segment(Bytes& out, BytesView payload, bool self_contained, bool compressed);

/// Moves one segment's payload from the front of `input` to the end of `payload`. False if `input` holds
/// less than a segment.
Result<bool> take_segment(BytesView& input, bool compressed, Bytes& payload);

}  // namespace sibila::protocol

#pragma once

#include <memory>

#include "store/segment/page.h"

/// A segment: an immutable file with whole partitions of one table, in order.
///
///                     root
///                   /      \            An entry of an index page has the last key of its child, where the
///          index page      index page   child lies, and the child's Summary.
///          + filter        + filter
///         /    |    \       /    \
///      page  page  page   page  page ---> large value
///
/// It has two such trees: one of rows, and one of range deletions, each under its end. Every block ends with
/// a checksum that also covers the segment's number and the block's offset, so a block in the wrong place
/// fails. The roots are in the manifest.
namespace sibila::store {

/// What a reader needs in order to skip a page, all the pages under an index page, or a segment.
struct Summary {
  Timestamp latest_write = kNoTimestamp;
  Seconds live_until = kNeverLive;

  void add(const Summary& other) {
    latest_write = std::max(latest_write, other.latest_write);
    live_until = std::max(live_until, other.live_until);
  }
};

/// The entry of an index page for one child.
struct Child {
  Block block;
  Summary summary;
  /// Whether the partition of its last key goes on in the next page.
  bool is_continued = false;

  /// The record points into `buffer`.
  Record encode(Bytes& buffer) const {
    buffer = Block{block.offset, block.size << 1 | (is_continued ? 1 : 0)}.encode();
    return {.marker = model::Stamp{.timestamp = summary.latest_write, .expires_at = summary.live_until},
            .originals = buffer};
  }

  static Child at(const Page& index, std::size_t entry) {
    const Block packed = packed_at(index, entry);
    const model::Stamp stamp = index.stamp(entry);
    return {block_at(index, entry), {stamp.timestamp, stamp.expires_at}, (packed.size & 1) != 0};
  }

  /// In a page that makes no sense it is empty, which fails any read.
  static Block block_at(const Page& index, std::size_t entry) {
    const Block packed = packed_at(index, entry);
    return {packed.offset, packed.size >> 1};
  }

  static Block packed_at(const Page& index, std::size_t entry) {
    StringRoom scratch;
    const BytesView encoded = index.originals(entry, scratch);
    return encoded.size() == Block::kEncodedSize ? Block::decode(encoded) : Block();
  }
};

/// Index pages have at least 16 children, so no segment comes near this.
inline constexpr std::size_t kMostIndexLevels = 8;

struct PinnedRoot;

struct Tree {
  Block root;
  std::size_t index_levels = 0;
  std::uint64_t entries = 0;  ///< With none, there is no root.
  std::uint64_t bytes = 0;
  /// Set by SegmentFiles::adopt().
  PinnedRoot* pinned = nullptr;
};

/// The span of some times. It starts empty.
struct TimeSpan {
  Seconds first = model::kNeverExpires;
  Seconds last = kNeverLive;

  void add(Seconds time) {
    first = std::min(first, time);
    last = std::max(last, time);
  }
  void add(const TimeSpan& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }
};

struct Segment {
  /// Suffixes are cut to this in the bounds below.
  static constexpr std::size_t kLongestBound = 32;

  /// Whether one of its rows' suffixes may be in [lower, upper).
  bool may_have_suffix_in(BytesView lower, BytesView upper) const {
    return lower.substr(0, kLongestBound) <= greatest_suffix && least_suffix < upper;
  }

  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
  /// The CRC-32 of the whole file, by which it is checked without being decoded.
  std::uint64_t crc = 0;
  /// The starts of its first and last partitions.
  Position first;
  Position last;
  Tree rows;
  Tree deletions;
  /// What its writer used. The manifest does not keep it, so after a restart it is not known.
  std::optional<Codec> codec;

  // Of the rows.
  Summary summary;
  Bytes least_suffix;
  Bytes greatest_suffix;
  /// See Record::earliest_visible_write().
  Timestamp earliest_visible_write = std::numeric_limits<Timestamp>::max();
  /// How many had nothing live when they were written.
  std::uint64_t dead_rows = 0;
  /// Of the values that expire.
  TimeSpan expiries;

  // Of the rows and the deletions.
  /// Of all that dies: see Stamp::death().
  TimeSpan deaths;
  Timestamp latest_deletion = kNoTimestamp;
};
using SegmentPtr = std::shared_ptr<const Segment>;

/// A range deletion within one partition: the suffixes in [start.suffix, end).
struct Fragment {
  Key end_key() const { return start.key().with(end); }

  Position start;
  Bytes end;
  model::Deletion deletion;
};

}  // namespace sibila::store

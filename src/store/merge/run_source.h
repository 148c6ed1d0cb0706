#pragma once

#include "store/segment/tree_cursor.h"
#include "store/version.h"

namespace sibila::store {

/// The segments of a run that may hold keys of the extent. It reads no page.
std::span<const SegmentPtr> segments_in(const Run& run, const Extent& extent);

/// One of the two trees of each of a run's segments, one after another.
class RunSource final : public Source {
 public:
  /// `segments` are those of segments_in(). They, the run and the extent must outlive it.
  RunSource(SegmentFiles& files, const Run& run, std::span<const SegmentPtr> segments, Tree Segment::* which,
            const Extent& extent)
      : run_(run), segments_(segments), tree_(which), extent_(extent), cursor_(files, extent) {
    tree = &cursor_;
  }

  Result<> seek(const Key& target) override;
  Result<> resolve() override { return seek_exactly(key); }
  std::pair<const Segment*, const Page*> page_ahead() const override;
  void go_to_end_of_page() override;
  Result<> next() override;
  Result<> skip(const Hidden& hidden) override;
  Result<> load(Record& record) override { return cursor_.load(record); }

 private:
  /// False unless the segment's bounds show that its rows all lie beyond the target.
  bool estimate(const Key& target);
  Result<> seek_exactly(Key target);
  /// Goes on to the next segment for as long as the cursor has no entry.
  Result<> arrive();

  const Run& run_;
  const std::span<const SegmentPtr> segments_;
  Tree Segment::* const tree_;
  const Extent& extent_;
  std::size_t current_ = 0;
  TreeCursor cursor_;
  Bytes estimate_;
};

/// From an entry of a tree of deletions.
Result<> decode_fragment(const Key& end, const Record& record, Fragment& fragment);

class RunDeletions final : public DeletionSource {
 public:
  RunDeletions(SegmentFiles& files, const Run& run, std::span<const SegmentPtr> segments,
               const Extent& extent);

  Result<bool> find(const Key& key, Fragment& found) override;

 private:
  /// The cursor's, but forwards.
  Extent extent_;
  RunSource source_;
  /// The source is at the first entry after this.
  std::optional<Position> asked_;
  Record record_;
};

}  // namespace sibila::store

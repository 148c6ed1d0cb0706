#pragma once

#include "store/segment/tree_cursor.h"
#include "store/version.h"

namespace sibila::store {

/// The segments of a run that may hold keys of the extent. It reads no page.
std::span<const SegmentPtr> segments_in(const Run& run, const Extent& extent);

/// One of the two trees of each of a run's segments, one after another.
class RunSource final : public Source {
 public:
  /// The extent must outlive it.
  RunSource(SegmentFiles& files, Tree Segment::* which, const Extent& extent)
      : tree_(which), extent_(extent), cursor_(files, extent) {}

  /// `segments` are those of segments_in(). They and the run must last until detach(), or its end.
  void attach(SegmentFiles& files, const Run& run, std::span<const SegmentPtr> segments);
  void detach() { cursor_.detach(); }

  Result<> seek(const Key& target) override;
  Result<> resolve() override { return seek_exactly(key); }
  std::pair<const Segment*, const Page*> page_ahead() const override;
  void go_to_end_of_page() override;
  Result<> next() override;
  Result<> skip(const Hidden& hidden) override;
  Result<> load(Record& record) override { return cursor_.load(record); }
  bool move_to_last_deleted(BytesView limit, Deletions& deletions) override;
  void load_live_rows(BytesView limit, LiveRows& rows) override;
  void move_to_nth_row(std::size_t index) override;

  const TreeCursor& cursor() const { return cursor_; }

 private:
  /// False unless the segment's bounds show that its rows all lie beyond the target.
  bool estimate(const Key& target);
  Result<> seek_exactly(Key target);
  Result<> pass_old_pages();
  /// Goes on to the next segment for as long as the cursor has no entry.
  Result<> arrive();

  const Run* run_ = nullptr;
  std::span<const SegmentPtr> segments_;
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
  std::size_t count_hidden(const TreeCursor& rows, std::size_t most) override;

 private:
  /// The cursor's, but forwards.
  Extent extent_;
  RunSource source_;
  /// The source is at the first entry after this.
  std::optional<Position> asked_;
  Record record_;
  RecordBuffers buffers_;
};

}  // namespace sibila::store

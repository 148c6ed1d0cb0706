#pragma once

#include <array>

#include "store/merge/source.h"
#include "store/segment/segment_files.h"

namespace sibila::store {

/// Walks one tree of one segment. It holds the pages from the root to its entry. Its calls are those of
/// Source.
class TreeCursor {
 public:
  TreeCursor(SegmentFiles& files, const Extent& extent) : files_(&files), extent_(extent) {}

  /// The segment must outlive the cursor's use of it. It is invalid until a seek.
  void attach(const Segment& segment, const Tree& tree);

  /// Lets go of its pages and its segment, and keeps its buffers.
  void detach();
  /// For one that is detached: its next segments are of those files.
  void use_files(SegmentFiles& files) { files_ = &files; }

  Result<> seek(const Key& target);
  /// Goes to an entry chosen at random, each as likely as the bytes that it takes. `chance` decides.
  Result<> seek_sample(std::uint64_t chance);
  Result<> skip(const Hidden& hidden);
  Result<> load(Record& record);
  /// Whether its filter passes the extent's partition. It reads no page of rows.
  Result<bool> may_hold_partition();

  /// How many entries this page has of this partition, from the current one on in the cursor's direction.
  std::size_t left_in_partition() const {
    return extent_.backwards ? entry() - partition_start_ + 1 : partition_end_ - entry();
  }
  /// How many of the first `most` of those have suffixes below `limit`; backwards, not below it.
  std::size_t count_before(BytesView limit, std::size_t most) const;
  /// False, and it does nothing, unless it stays among those.
  bool step_within_partition(std::size_t steps = 1) {
    if (steps >= left_in_partition()) return false;
    path_[0].entry += extent_.backwards ? -steps : steps;
    key.suffix = page()->suffix(entry(), suffix_);
    return true;
  }
  Result<> next();

  /// Forwards only.
  void go_to_end_of_page() {
    path_[0].entry = page()->size() - 1;
    arrive(page()->partition_of(entry()));
  }

  const PagePtr& page() const { return path_[0].page; }
  Summary summary_of_page() const { return child_at(1).summary; }
  std::size_t entry() const { return path_[0].entry; }

  bool is_valid = false;
  Key key;

 private:
  struct Step {
    PagePtr page;
    Block block;
    std::size_t entry = 0;
  };

  Child child_at(std::size_t level) const { return Child::at(*path_[level].page, path_[level].entry); }
  Block block_at(std::size_t level) const { return Child::block_at(*path_[level].page, path_[level].entry); }
  Result<> load_page(std::size_t level, Block block);
  /// Fills the path down to the lowest index page. False if that shows that there is nothing to find.
  Result<bool> descend_index(const Key& target);
  bool is_in_extent_partition(const Step& step, std::size_t entry) const;
  /// Moves by one entry in that level's page. False at its end.
  bool move_at(std::size_t level);
  /// Loads the child of that level's entry, and goes to its first entry in the cursor's direction.
  Result<> enter_child(std::size_t level);
  Result<> next_page();
  void arrive(std::size_t partition);

  SegmentFiles* files_;
  const Extent& extent_;
  const Segment* segment_ = nullptr;
  const Tree* tree_ = nullptr;
  /// The page of entries is first, and the root last.
  std::array<Step, kMostIndexLevels + 1> path_;
  std::size_t partition_ = 0;
  std::size_t partition_start_ = 0;
  std::size_t partition_end_ = 0;
  StringRoom partition_key_;
  StringRoom suffix_;
  RecordBuffers buffers_;
};

}  // namespace sibila::store

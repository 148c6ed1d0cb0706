#pragma once

#include <deque>

#include "store/options.h"
#include "store/segment/page_writer.h"
#include "store/segment/segment_files.h"

namespace sibila::store {

/// Appends blocks to a new file. Unless it is finished, the file is removed.
class BlockWriter {
 public:
  BlockWriter(disk::FileSystem& disk, std::uint64_t segment) : disk_(disk), segment_(segment) {}
  ~BlockWriter();
  BlockWriter(const BlockWriter&) = delete;
  BlockWriter& operator=(const BlockWriter&) = delete;

  /// The next block is what is appended to this before end_block().
  Bytes& buffer() { return buffer_; }
  Result<Block> end_block();
  std::uint64_t size() const { return size_; }
  /// Syncs the file, but not its name.
  Result<> finish();

 private:
  Result<> write_out();

  disk::FileSystem& disk_;
  const std::uint64_t segment_;
  disk::FilePtr file_;
  Bytes buffer_;
  std::uint64_t written_ = 0;
  std::uint64_t size_ = 0;
};

/// Writes one tree of a segment from the bottom up: a page goes out when it is full, and so does an index
/// page.
class TreeWriter {
 public:
  TreeWriter(BlockWriter& blocks, const PageLimits& limits, Codec codec)
      : blocks_(blocks), limits_(limits), codec_(codec) {}

  /// Keys must ascend.
  Result<> add(const Key& key, const Record& record, Summary summary);
  Result<Tree> finish();

 private:
  struct Level {
    PageWriter page;
    Summary summary;
  };

  Result<Block> end_block();
  Result<> add_with_large_values(const Key& key, Record record);
  Result<Block> write_page(std::size_t level);
  /// Also enters it in the level above, and ends that one's page if it is full.
  Result<> end_page(std::size_t level, bool is_continued);

  BlockWriter& blocks_;
  const PageLimits limits_;
  const Codec codec_;
  Tree tree_;
  std::deque<Level> levels_{2};
  std::uint64_t large_value_bytes_ = 0;
  /// For the filter of the lowest index page: its partitions, and the one before them, in which a search
  /// backwards from its start may end.
  std::vector<std::uint64_t> hashes_;
};

class SegmentWriter {
 public:
  /// What has expired by `now` counts as dead.
  SegmentWriter(SegmentFiles& files, std::uint64_t number, const PageLimits& limits, Codec codec,
                Seconds now);

  /// Each kind comes in order, and partitions do.
  Result<> add_row(const Key& key, const Record& record);
  Result<> add_deletion(const Fragment& fragment);

  std::uint64_t size() const { return blocks_.size(); }
  /// Null if nothing was added.
  Result<SegmentPtr> finish();

 private:
  void note_partition(const Key& key);
  void note_stamp(const model::Stamp& stamp, bool has_value);

  SegmentFiles& files_;
  const Seconds now_;
  Segment segment_;
  bool is_empty_ = true;
  bool has_rows_ = false;
  BlockWriter blocks_;
  TreeWriter rows_;
  TreeWriter deletions_;
};

}  // namespace sibila::store

#pragma once

#include <deque>

#include "store/options.h"
#include "store/segment/page_writer.h"
#include "store/segment/segment_files.h"
#include "store/segment/sync_group.h"
#include "store/segment/whole_page.h"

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
  /// After finish().
  std::uint32_t crc() const { return crc_; }
  /// The file is on disk once the group has been synced.
  Result<> finish(SyncGroup& unsynced);

 private:
  Result<> write_out();

  disk::FileSystem& disk_;
  const std::uint64_t segment_;
  disk::FilePtr file_;
  Bytes buffer_;
  std::uint64_t written_ = 0;
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0;
};

/// Writes one tree of a segment from the bottom up: a page goes out when it is full, and so does an index
/// page.
class TreeWriter {
 public:
  TreeWriter(BlockWriter& blocks, const PageLimits& limits, Codec codec)
      : blocks_(blocks), limits_(limits), codec_(codec) {}

  /// Keys must ascend.
  Result<> add(const Key& key, const Record& record, Summary summary);
  /// Whether a page that starts with that key could follow without leaving a small page before it, or cutting
  /// a partition that one page might hold.
  bool can_start_page(const Key& first, bool is_full) const;
  /// Its keys must follow the last.
  Result<> add_page(const WholePage& page);
  Result<Tree> finish();

 private:
  struct Level {
    PageWriter page;
    Summary summary;
  };

  /// A page that has been copied. It is entered in the index once the next key is known.
  struct CopiedPage {
    Child child;
    Position last;
  };

  Result<Block> end_block();
  /// Whether the key is in the last one's partition.
  bool continues(const Key& key) const;
  /// Ends the open page of entries, if there is one, or enters the copied one.
  Result<> end_leaf(bool is_continued);
  Result<> add_with_large_values(const Key& key, Record record);
  Result<Block> write_page(std::size_t level);
  /// Also enters it in the level above, and ends that one's page if it is full.
  Result<> end_page(std::size_t level, bool is_continued);
  Result<> enter_in_parent(std::size_t level, const Key& last, const Child& child);

  BlockWriter& blocks_;
  const PageLimits limits_;
  const Codec codec_;
  Tree tree_;
  std::deque<Level> levels_{2};
  std::optional<CopiedPage> copied_;
  std::uint64_t large_value_bytes_ = 0;
  /// For the filter of the lowest index page: its partitions, and the one before them, in which a search
  /// backwards from its start may end.
  std::vector<std::uint64_t> hashes_;
};

class SegmentWriter {
 public:
  /// What has expired by `now` counts as dead. Without a codec it may copy the pages of a segment whose own
  /// is not known.
  SegmentWriter(SegmentFiles& files, std::uint64_t number, const PageLimits& limits,
                std::optional<Codec> codec, Seconds now);

  /// Each kind comes in order, and partitions do.
  Result<> add_row(const Key& key, const Record& record);
  Result<> add_deletion(const Fragment& fragment);
  /// Whether a page of that segment is one that it might have written itself at this point. `next` is not
  /// after the key that will follow the page, unless that is in the same segment.
  bool is_worth_copying(const Segment& source, const Page& page, const Key& next) const;
  /// In place of add_row() for each of its entries, none of which has expired.
  Result<> add_page(const WholePage& whole);

  std::uint64_t size() const { return blocks_.size(); }
  /// Null if nothing was added. Its bytes are on disk, but not its name.
  Result<SegmentPtr> finish();
  /// Likewise, but they are on disk only once the group has been synced.
  Result<SegmentPtr> finish(SyncGroup& unsynced);

 private:
  void note_partition(const Key& key);
  void note_suffix(BytesView suffix);
  void note_stamp(const model::Stamp& stamp, bool has_value);

  SegmentFiles& files_;
  const PageLimits limits_;
  const Seconds now_;
  Segment segment_;
  bool is_empty_ = true;
  bool has_rows_ = false;
  BlockWriter blocks_;
  TreeWriter rows_;
  TreeWriter deletions_;
};

}  // namespace sibila::store

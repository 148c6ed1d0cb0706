#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/read.h"
#include "store/key.h"
#include "store/record.h"
#include "store/segment/bitmap.h"
#include "store/segment/stamps.h"
#include "store/segment/strings.h"

/// A page: up to 1,024 consecutive entries, column by column.
///
///     entry count  partition count  column count
///     for the partitions   tokens  keys  where each ends
///     for the entries      suffixes  stamps  which have a marker  originals
///     for each column      id  which entries have a cell
///                          for those cells: kinds  which have a stamp of their own  those stamps  values
///     a filter, in the pages of an index's lowest level
///
/// So small partitions share a page and its columns, and a large one spans many. Any entry is read without
/// decoding the others.
namespace sibila::store {

/// Where a page or a large value lies in its segment, checksum included.
struct Block {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  static constexpr std::size_t kEncodedSize = 2 * sizeof(std::uint64_t);
  Bytes encode() const { return big_endian(offset) + big_endian(size); }
  /// Requires kEncodedSize bytes.
  static Block decode(BytesView bytes) {
    return {load_big_endian<std::uint64_t>(bytes.data()),
            load_big_endian<std::uint64_t>(bytes.data() + sizeof offset)};
  }
};

/// Added to a cell's kind if its value is the Block that holds it.
inline constexpr std::int64_t kIsOutside = 4;

/// What a record that is loaded from a page may point into. It serves one record after another.
struct RecordBuffers {
  std::vector<StringRoom> values;
  /// The cells whose values are yet to be fetched from their Blocks.
  std::vector<std::size_t> outside;
};

/// Immutable, and safe to share between threads.
class Page {
 public:
  /// What one part of a page takes, for `sibila inspect`.
  struct Part {
    std::string name;  ///< Empty for a column.
    schema::ColumnId column = 0;
    std::string encoding;
    std::size_t bytes = 0;
  };

  struct Slot {
    std::size_t entry = 0;
    std::size_t partition = 0;
  };

  /// `block` is the page followed by its checksum, which the caller has checked. Null if it makes no sense.
  static std::shared_ptr<const Page> parse(Bytes block, std::vector<Part>* parts = nullptr);

  /// For a page that has come without its checksum, as WholePage::bytes() gives it.
  static std::shared_ptr<const Page> parse_bare(BytesView bytes);

  std::size_t size() const { return size_; }
  std::size_t memory() const { return memory_; }
  BytesView filter() const { return filter_; }

  /// Hints that one of its entries will soon be searched for and read. In a large cache that misses the
  /// processor's at every step, and so those misses overlap.
  void prefetch() const;
  /// Of the first entry that is not less than `key`. Its entry is size() if there is none.
  Slot lower_bound(const Key& key) const;
  std::size_t partition_of(std::size_t entry) const;
  bool is_partition(std::size_t index, const Key& key) const {
    StringRoom scratch;
    return tokens_[index] == key.token && same_partition(partition(index, scratch), key);
  }
  /// The entries of a partition are from the end of the one before to its own.
  std::size_t end_of(std::size_t partition) const { return static_cast<std::size_t>(ends_[partition]); }
  std::size_t start_of(std::size_t partition) const { return partition == 0 ? 0 : end_of(partition - 1); }

  /// The results of these may point into the page, and into the scratch.
  Key partition(std::size_t index, StringRoom& scratch) const {
    return {tokens_[index], partitions_.get(index, scratch)};
  }
  BytesView suffix(std::size_t entry, StringRoom& scratch) const { return suffixes_.get(entry, scratch); }
  BytesView originals(std::size_t entry, StringRoom& scratch) const { return originals_.get(entry, scratch); }
  model::Stamp stamp(std::size_t entry) const { return stamps_.get(entry); }
  /// A cell outside `wanted` may come without its value. False if the page is damaged.
  bool load(std::size_t entry, const model::Projection* wanted, Record& record, RecordBuffers& buffers) const;

 private:
  friend class LiveRows;
  friend class WholePage;

  struct Column {
    Column(ByteReader& reader, std::size_t entries);

    schema::ColumnId id;
    Bitmap cells;
    Integers kinds;
    Bitmap own_stamps;
    Stamps stamps;
    Strings values;
  };

  bool read_parts(std::vector<Part>* parts);
  bool are_ends_sound() const;

  Bytes block_;
  std::size_t size_ = 0;
  std::size_t partition_count_ = 0;
  std::size_t memory_ = 0;
  Integers tokens_;
  Strings partitions_;
  Integers ends_;
  Strings suffixes_;
  Stamps stamps_;
  Bitmap markers_;
  Strings originals_;
  std::vector<Column> columns_;
  BytesView filter_;
};
using PagePtr = std::shared_ptr<const Page>;

}  // namespace sibila::store

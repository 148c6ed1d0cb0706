#pragma once

#include <span>
#include <vector>

#include "store/segment/page.h"

namespace sibila::store {

/// Makes one page after another. page.h has their bytes.
class PageWriter {
 public:
  /// Keys must ascend. The values of the cells at the indexes in `outside`, which ascend too, are Blocks.
  void add(const Key& key, const Record& record, std::span<const std::size_t> outside = {});

  std::size_t size() const { return suffixes_.count(); }
  /// Of all keys and values, before they are encoded.
  std::size_t bytes() const { return bytes_; }
  /// Of the keys and values that are too long to be packed as numbers.
  std::size_t long_bytes() const { return long_bytes_; }
  std::size_t entries_in_last_partition() const { return size() - last_partition_start_; }
  /// It lasts until the next add().
  Key last_key() const { return last_.key(); }

  /// Appends the page, without a checksum, and starts the next. Requires an entry.
  void finish(Bytes& out, Codec codec, BytesView filter = {});

 private:
  struct Column {
    schema::ColumnId id = 0;
    BitmapWriter cells;
    std::vector<std::int64_t> kinds;
    BitmapWriter own_stamps;
    StampsWriter stamps;
    StringsWriter values;
  };

  void add_string(StringsWriter& strings, BytesView string);

  Position last_;
  std::size_t last_partition_start_ = 0;
  std::size_t bytes_ = 0;
  std::size_t long_bytes_ = 0;
  std::vector<std::int64_t> tokens_;
  StringsWriter partitions_;
  std::vector<std::int64_t> ends_;
  StringsWriter suffixes_;
  StampsWriter stamps_;
  BitmapWriter markers_;
  StringsWriter originals_;
  /// By id. Those of the last page stay, for their buffers.
  std::vector<Column> columns_;
};

}  // namespace sibila::store

#pragma once

#include "store/key.h"
#include "store/record.h"

/// Changes as they are logged, sent to other nodes and backed up. The encoding is logical: it says nothing of
/// how a node lays its rows out.
///
///     partition   form  table  key  change...  0
///     change      1  suffix  record
///                 2  start  end  write time  time made
///                 3  suffix  record                      (stamped with the batch's sequence)
///
/// Numbers are varints, and each string follows its length. Partitions may be joined end to end, and may
/// repeat.
namespace sibila::store {

/// A partition's first byte, which is also the version of its encoding.
enum class Form : std::uint8_t { kHashed = 2, kOrdered = 3 };

struct Change {
  enum class Kind : std::uint8_t { kRecord = 1, kDeletion = 2, kSequenced = 3 };

  Kind kind = Kind::kRecord;
  BytesView suffix;  ///< Of a deletion, the first that it covers.
  BytesView record;
  BytesView end;  ///< Of a deletion, the first suffix that it does not cover.
  model::Deletion deletion;
};

/// Changes to apply together: all or none.
class Batch {
 public:
  /// Every change goes between these two.
  void begin_partition(TableId table, BytesView partition, Form form = Form::kHashed);
  void end_partition() { bytes.push_back('\0'); }

  /// Merges with whatever else is stored at that suffix.
  void add_record(BytesView suffix, const Record& record);
  void add_encoded_record(BytesView suffix, BytesView record);
  void add_deletion(BytesView start, BytesView end, model::Deletion deletion);
  /// Its write times are replaced by the batch's sequence, and it replaces all that came before it there.
  /// It must have the same columns as they had.
  void add_sequenced(BytesView suffix, const Record& record);

  /// Each is a whole partition of a table of keys and values, where the last change wins. See entries.h.
  void put(TableId table, BytesView key, BytesView value);
  void erase(TableId table, BytesView key);

  bool empty() const { return bytes.empty(); }
  void clear() {
    bytes.clear();
    clock = 0;
  }
  /// As clear(), but it lets go of each buffer that is larger than that.
  void clear_keeping(std::size_t most_bytes);

  Bytes bytes;
  /// The store remembers the greatest that it has been given. See Store::latest_clock().
  Timestamp clock = 0;

 private:
  Bytes record_;
};

/// Reads untrusted bytes, as ByteReader does: ask ok() at the end.
class BatchReader {
 public:
  explicit BatchReader(BytesView bytes) : reader_(bytes) {}

  /// Skips what is left of the current one.
  bool next_partition();
  /// Passes the whole of the next one, and gives its bytes; none at the end. Requires that it is in none.
  BytesView take_partition();
  /// False at the partition's end.
  bool next_change(Change& change);
  bool ok() const { return reader_.ok(); }
  /// From the next change on; after the last, from the next partition on.
  BytesView rest() const { return reader_.rest(); }

  Form form() const { return form_; }
  TableId table() const { return table_; }
  BytesView partition() const { return partition_; }
  Key key() const { return form_ == Form::kHashed ? hashed_key(partition_) : ordered_key(partition_); }

 private:
  ByteReader reader_;
  bool is_in_partition_ = false;
  Form form_ = Form::kHashed;
  TableId table_ = 0;
  BytesView partition_;
};

/// Whether those are the bytes of a batch, and every record in it is one.
bool is_well_formed(BytesView batch);

}  // namespace sibila::store

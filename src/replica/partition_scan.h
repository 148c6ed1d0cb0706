#pragma once

#include <memory>
#include <optional>
#include <span>

#include "model/read.h"
#include "replica/keys.h"
#include "replica/row_loader.h"
#include "replica/unswept.h"
#include "storage/storage.h"

namespace sibila::replica {

/// What a read met that it had no use for.
struct Waste {
  std::size_t dead_records = 0;
  KeyRange dead_range;               ///< Covers them all.
  std::vector<Bytes> stale_entries;  ///< Keys of index entries that led to no row.
};

/// Gives a read's sink the rows of one partition after another. After kPaused or a cold view, the same call
/// goes on from the last row that was finished.
class PartitionScan {
 public:
  enum class Outcome { kFinished, kStopped, kPaused };

  /// `unswept` is null if the view can show no unswept deletion.
  PartitionScan(const model::Read& read, model::RowSink& sink, storage::View& view, const Unswept* unswept);

  /// Moves to a partition, unless that is the current one.
  Result<> enter(BytesView prefix, BytesView partition_key);
  Result<Outcome> scan(std::span<const model::Slice> slices);

  /// Makes the scan follow `cursor` forwards through all partitions up to `upper`, seeking only to skip.
  void follow(std::unique_ptr<storage::Cursor> cursor, BytesView upper);
  /// Goes to the first key from `lower` on, if the followed cursor is before it.
  storage::Cursor& skip_to(BytesView lower);
  void drop_cursor() { cursor_.reset(); }

  std::size_t budget = 0;  ///< Keys to read before pausing.
  std::size_t keys_read = 0;
  std::size_t rows_matched = 0;
  Waste waste;

 private:
  void seek(BytesView lower, BytesView upper, bool backwards);
  bool inside(BytesView upper) const;
  Result<> load_head();
  Result<> load_row(RowLoader& loader, BytesView upper, bool backwards);
  Result<Outcome> scan_slice(const model::Slice& slice);
  Result<Outcome> get_row(BytesView clustering_key);
  bool is_one_row(const model::Slice& slice) const;
  /// These give the sink the row if it is live and passes the filter.
  Outcome offer_row(bool backwards);
  Outcome offer(model::RowView& row);
  void note_waste(const RowLoader& loader);

  const model::Read& read_;
  const schema::Table& table_;
  model::RowSink& sink_;
  storage::View& view_;
  const Unswept* const unswept_;
  /// Whether a row may have more than one key.
  const bool has_elements_;
  std::unique_ptr<storage::Cursor> cursor_;
  std::optional<Bytes> followed_upper_;

  Bytes prefix_;
  Bytes partition_key_;
  ring::Token token_ = 0;
  std::vector<BytesView> key_values_;
  bool head_loaded_ = false;
  bool has_rows_ = false;
  bool skips_rest_ = false;
  std::optional<Bytes> reached_;  ///< The clustering key of the last row that was finished.
  DeletionList deletions_;
  std::vector<model::Slice> hidden_;
  RowLoader statics_;
  RowLoader row_;
  bool has_statics_ = false;
};

}  // namespace sibila::replica

#pragma once

#include <optional>
#include <span>

#include <boost/container/small_vector.hpp>

#include "base/pooled.h"
#include "replica/batch_maker.h"
#include "replica/clustering_decoder.h"
#include "replica/keys.h"
#include "replica/row_reader.h"

namespace sibila::replica {

/// Gives a read's sink the rows of one partition after another. After kPaused, or a read that would have
/// blocked, call let_go(); the same call then goes on from the last row that was finished.
class PartitionScan {
 public:
  enum class Outcome { kFinished, kStopped, kPaused };

  PartitionScan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot);
  PartitionScan(const PartitionScan&) = delete;
  PartitionScan& operator=(const PartitionScan&) = delete;

  /// Moves to a partition, unless that is the current one.
  Result<> enter(const store::Key& partition);
  Result<Outcome> scan(std::span<const model::Slice> slices);

  /// Makes the scans use one cursor that goes forwards through all the partitions in [lower, upper), and
  /// gives it.
  Result<store::Cursor*> follow(const store::Key& lower, const store::Key& upper);
  /// Moves that cursor past the current partition.
  Result<> leave();
  /// Frees its cursors, and the pages that they hold.
  void let_go();

  std::size_t budget = 0;  ///< Keys to read before pausing.
  std::size_t keys_read = 0;
  std::size_t rows_matched = 0;

 private:
  /// A cursor, and the buffers that go with it. A scan borrows them from its thread until let_go().
  struct Workspace {
    /// Its keys may be long.
    static constexpr std::size_t kMostSpares = 16;

    void clear();

    store::Cursor cursor;
    /// The suffixes that are being read are in [lower, upper).
    Bytes lower;
    Bytes upper;
    store::LiveRows live_rows;
    BatchMaker batches;
  };

  /// A key that takes no allocation unless it is unusually long.
  class KeptKey {
   public:
    void assign(BytesView key) {
      bytes_.resize(key.size(), boost::container::default_init);
      copy_bytes(bytes_.data(), key);
    }
    BytesView view() const { return {bytes_.data(), bytes_.size()}; }

   private:
    boost::container::small_vector<char, 64> bytes_;
  };

  void borrow_workspace();
  store::Cursor& cursor() const { return work_->cursor; }
  std::span<BytesView> key_values() { return {key_values_.data(), key_values_.size()}; }
  /// Goes to the first suffix in [lower, the workspace's upper); backwards, to the last.
  Result<> seek(BytesView lower, bool backwards);
  Result<> advance_to(const store::Key& target);
  bool is_inside() const;
  Result<> load_statics();
  Result<Outcome> scan_slice(const model::Slice& slice);
  /// Each of these takes the row at the cursor, and moves past it unless the scan has had enough.
  Result<Outcome> take_simple_rows();
  Result<Outcome> take_simple_row();
  Result<Outcome> pass_unknown_elements();
  Result<Outcome> take_row_with_elements();
  Result<Outcome> take_row_with_elements_backwards();
  /// These give the sink the row if it is live and passes the filter.
  Outcome offer_row();
  Outcome offer(const model::RowView& row);
  /// With what all the partition's rows share.
  model::RowView start_row();
  void note_reached(BytesView clustering_key);

  const model::Read& read_;
  const schema::Table& table_;
  model::RowSink& sink_;
  store::Snapshot& snapshot_;
  Pooled<Workspace> work_;
  /// In a backward scan, for each row's entries in their order.
  std::unique_ptr<store::Cursor> row_cursor_;
  bool is_following_ = false;
  /// Rows in the next batch. It follows what the sink has taken, so that few are decoded in vain.
  std::size_t batch_size_;

  KeptKey partition_key_;
  store::Key partition_;
  bool has_entered_ = false;
  boost::container::small_vector<BytesView, 8> key_values_;
  bool are_statics_loaded_ = false;
  bool has_statics_ = false;
  bool has_rows_ = false;
  bool skips_rest_ = false;
  bool has_reached_ = false;
  KeptKey reached_;  ///< The clustering key of the last row that was finished, if there is one.
  ClusteringDecoder clustering_;
  RowReader reader_;
  RowLoader statics_;
  RowLoader row_;
};

}  // namespace sibila::replica

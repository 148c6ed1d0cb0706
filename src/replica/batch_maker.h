#pragma once

#include <vector>

#include "model/read.h"
#include "model/row_batch.h"
#include "store/segment/live_rows.h"

namespace sibila::replica {

/// Turns a store's live rows into what a read's sink takes: decodes their clustering keys, and applies the
/// filter. Its buffers serve batch after batch.
class BatchMaker {
 public:
  /// `rows` is not empty, but the result may be. It lasts until the next call, and no longer than they do.
  model::RowBatch make(const model::Read& read, const model::RowView& partition, const store::LiveRows& rows);
  void release_large_buffers();

 private:
  void decode_clustering(std::span<const schema::Column> columns,
                         std::span<const store::LiveRows::Value> suffixes);
  /// A shorter way, for a sole clustering column that has WordKeys. Gives how many rows it has done.
  std::size_t decode_words(const schema::Column& column, std::span<const store::LiveRows::Value> suffixes);

  std::array<model::RowBatch::Index, store::LiveRows::kMostRows> indexes_{};
  std::array<BytesView, store::LiveRows::kMostRows> keys_;
  std::array<std::array<char, sizeof(std::uint64_t)>, store::LiveRows::kMostRows> words_{};
  std::vector<Bytes> decoded_;
  std::vector<model::RowBatch::Value> values_;
  bool has_met_long_key_ = false;
};

}  // namespace sibila::replica

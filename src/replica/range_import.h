#pragma once

#include "replica/chunk.h"
#include "store/store.h"

namespace sibila::replica {

/// Makes a run of another replica's chunks, past the log and the memtable. Pages are checked, and stored as
/// they are. Its calls block, and after a failure it is of no more use.
class RangeImport {
 public:
  /// `store` must outlive it. What has expired by `now` counts as dead.
  RangeImport(store::Store& store, schema::Generation table, model::TokenRange tokens, Seconds now);
  ~RangeImport();

  /// Each chunk must start where the last one ended.
  Result<> add(const schema::Table& table, const Chunk& chunk);
  /// Until this, no reader sees any of it, and a crash leaves nothing. It adds no entry to any index.
  Result<> finish();

 private:
  Result<> add_entries(const schema::Table& table, BytesView entries);
  Result<> add_change(const store::Key& partition, const store::Change& change);
  Result<> add_page(const schema::Table& table, BytesView bytes);
  /// Fails unless it is in the range, and not before the last.
  Result<> enter_partition(const store::Key& key);

  store::Store& store_;
  const schema::Generation table_;
  const model::TokenRange tokens_;
  const std::unique_ptr<store::RunWriter> run_;
  store::Position partition_;
  store::Position last_row_;
  store::Position end_of_last_deletion_;
  store::Record record_;
};

}  // namespace sibila::replica

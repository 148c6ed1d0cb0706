#pragma once

#include "store/manifest.h"
#include "store/segment/segment_writer.h"
#include "upgrade/old_table.h"

namespace sibila::upgrade {

/// Makes a store in an empty folder from tables whose rows come in order. Each table becomes one run, as a
/// compaction would leave it, so every row is written once and only a page of them is in memory.
class NewStore final : public TableSink {
 public:
  /// `disk` must outlive it. What has expired by `now` counts as dead.
  NewStore(disk::FileSystem& disk, const store::Limits& limits, Seconds now)
      : files_(disk, 0), limits_(limits), now_(now) {}

  Result<> add_row(const store::Key& key, const store::Record& record) override;
  Result<> add_deletion(const store::Fragment& fragment) override;
  /// Gives that table all that was added since the one before.
  Result<> end_table(store::TableId table);
  /// Makes it a store that can be opened, all of it on disk.
  Result<> finish(Timestamp clock);

 private:
  /// Begins a segment if there is none, or if the current one is full and a partition has ended.
  Result<> make_room_for(const store::Key& key);
  Result<> end_segment();

  store::SegmentFiles files_;
  const store::Limits limits_;
  const Seconds now_;
  store::Manifest manifest_;
  std::shared_ptr<store::Run> run_ = std::make_shared<store::Run>();
  std::optional<store::SegmentWriter> segment_;
  std::uint64_t segment_size_ = 0;
  store::Position partition_;
};

}  // namespace sibila::upgrade

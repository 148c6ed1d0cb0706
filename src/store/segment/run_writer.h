#pragma once

#include <functional>

#include "store/segment/segment_writer.h"
#include "store/version.h"

namespace sibila::store {

/// Writes a run from entries that come in order, as a compaction would leave it: every row is written once,
/// and only a page of them is in memory. Its calls are those of SegmentWriter, and they block.
///
/// The run is in no store yet. Unless one takes it, its files go with the last reference to them.
class RunWriter {
 public:
  /// `take_number` numbers the run and its segments. What has expired by `now` counts as dead.
  RunWriter(SegmentFiles& files, std::function<std::uint64_t()> take_number, const Limits& limits,
            Seconds now)
      : files_(files), take_number_(std::move(take_number)), limits_(limits), now_(now) {}

  Result<> add_row(const Key& key, const Record& record);
  Result<> add_deletion(const Fragment& fragment);
  Result<> add_page(const WholePage& page);

  /// Gives all that was added since the last call, which is on disk; or null if that is nothing.
  Result<RunPtr> finish();

 private:
  /// Begins a segment if there is none, or if the current one is full and a partition has ended.
  Result<> make_room_for(const Key& key);
  Result<> end_segment();

  SegmentFiles& files_;
  const std::function<std::uint64_t()> take_number_;
  const Limits limits_;
  const Seconds now_;
  std::shared_ptr<Run> run_ = std::make_shared<Run>();
  std::optional<SegmentWriter> segment_;
  std::uint64_t segment_size_ = 0;
  Position partition_;
};

}  // namespace sibila::store

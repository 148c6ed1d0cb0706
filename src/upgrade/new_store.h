#pragma once

#include "store/manifest.h"
#include "store/segment/run_writer.h"
#include "upgrade/old_table.h"

namespace sibila::upgrade {

/// Makes a store in an empty folder from tables whose rows come in order. Each table becomes one run.
class NewStore final : public TableSink {
 public:
  /// `disk` must outlive it. What has expired by `now` counts as dead.
  NewStore(disk::FileSystem& disk, const store::Limits& limits, Seconds now)
      : files_(disk, 0), run_(files_, [this] { return manifest_.next_number++; }, limits, now) {}

  Result<> add_row(const store::Key& key, const store::Record& record) override {
    return run_.add_row(key, record);
  }
  Result<> add_deletion(const store::Fragment& fragment) override { return run_.add_deletion(fragment); }
  /// Gives that table all that was added since the one before.
  Result<> end_table(store::TableId table);
  /// Makes it a store that can be opened, all of it on disk.
  Result<> finish(Timestamp clock);

 private:
  store::SegmentFiles files_;
  store::Manifest manifest_;
  store::RunWriter run_;
};

}  // namespace sibila::upgrade

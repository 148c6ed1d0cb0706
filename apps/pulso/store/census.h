#pragma once

#include <mutex>
#include <unordered_map>

#include "store/overview.h"

namespace pulso::store {

/// Overviews of many stations, for counting, filtering and sorting them. Those of a large network are
/// remembered for a few seconds, so that any number of dashboards cost one pass. Any thread may call it.
class Census {
 public:
  using OverviewPtr = std::shared_ptr<const Overview>;

  /// In the stations' order, with at least that detail.
  Result<std::vector<OverviewPtr>> read(Work& work, std::span<const StationPtr> stations, Detail detail);

 private:
  struct Remembered {
    OverviewPtr overview;
    Detail detail = Detail::kStatus;
    std::chrono::steady_clock::time_point until;
  };

  /// Held while reading, so that a second caller waits for the first one's answers.
  std::mutex mutex_;
  std::unordered_map<std::string, Remembered> remembered_;
};

}  // namespace pulso::store

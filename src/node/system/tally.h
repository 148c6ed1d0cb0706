#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/clock.h"

namespace sibila::node {

/// The heaviest items of the current period and of the one before, in bounded memory: the Space-Saving
/// algorithm of Metwally, Agrawal and El Abbadi. An item with more than 1/kCapacity of a period's weight is
/// sure to be kept. Its Totals hold only what came since it entered, so they never overstate.
template <typename Totals>
class Tally {
 public:
  static constexpr std::size_t kCapacity = 128;

  Tally(std::chrono::microseconds period, Timestamp now) : period_(period.count()), start_(now), turn_(now) {}

  /// The item's totals, for the caller to add to.
  Totals& add(const std::string& item, std::int64_t weight, Timestamp now) {
    advance(now);
    auto found = current_.find(item);
    if (found == current_.end()) {
      if (current_.size() == kCapacity) {
        const auto lightest =
            std::ranges::min_element(current_, {}, [](const auto& entry) { return entry.second.weight; });
        weight += lightest->second.weight;
        current_.erase(lightest);
      }
      found = current_.try_emplace(item).first;
    }
    found->second.weight += weight;
    return found->second.totals;
  }

  /// Both periods together.
  std::map<std::string, Totals> totals(Timestamp now) {
    advance(now);
    std::map<std::string, Totals> all;
    for (const auto* period : {&previous_, &current_}) {
      for (const auto& [item, entry] : *period) all[item] += entry.totals;
    }
    return all;
  }

  /// How long a time totals() covers.
  double seconds(Timestamp now) const {
    return static_cast<double>(std::max<Timestamp>(now - start_, 1)) / kMicrosPerSecond;
  }

 private:
  struct Entry {
    std::int64_t weight = 0;
    Totals totals;
  };

  void advance(Timestamp now) {
    const std::int64_t periods = (now - turn_) / period_;
    if (periods == 0) return;
    if (periods != 1) current_.clear();
    previous_ = std::exchange(current_, {});
    turn_ += periods * period_;
    start_ = turn_ - period_;
  }

  Timestamp period_;
  Timestamp start_;
  Timestamp turn_;  ///< When the current period began.
  std::map<std::string, Entry> previous_;
  std::map<std::string, Entry> current_;
};

}  // namespace sibila::node

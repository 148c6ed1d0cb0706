#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <unordered_map>

#include "base/clock.h"
#include "replica/keys.h"

namespace sibila::replica {

/// When and where the keys that were stored since the start will have had their time, so that a pass over
/// them can follow soon after. A pass is due once it would remove a fair share of what it visits, which keeps
/// its cost in proportion to the writes. Safe to share between threads.
class Forecast {
 public:
  /// The key's time comes `wait` seconds from now, when a horizon passes `time`.
  void note(BytesView key, Seconds time, Seconds wait);
  /// A pass has visited this many of the table's keys and left them.
  void note_kept(schema::Generation table, std::size_t keys);
  /// A pass over every table begins.
  void forget_kept();
  void forget(schema::Generation table);

  /// The ranges that are worth a pass, given each table's horizon.
  std::vector<KeyRange> take_due(const std::function<Seconds(schema::Generation)>& horizon_of);

 private:
  struct Cohort {
    std::size_t count = 0;
    Seconds latest = 0;
    Bytes first;
    Bytes last;

    void add(std::size_t keys, Seconds time, BytesView lowest, BytesView highest);
  };
  struct Table {
    /// By time, rounded up the more the further off it is.
    std::map<Seconds, Cohort> coming;
    Cohort past;
    std::size_t kept_by_last_pass = 0;
  };

  std::mutex mutex_;
  std::unordered_map<schema::Generation, Table> tables_;
};

}  // namespace sibila::replica

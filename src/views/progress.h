#pragma once

#include <map>
#include <mutex>

#include "views/plans.h"

namespace sibila::views {

/// How far behind the views are, as this node last saw. Safe to share between threads.
class Progress {
 public:
  struct Backlog {
    std::uint64_t notes = 0;
    /// How long the oldest has waited.
    std::chrono::milliseconds lag{};

    void add(const Backlog& other) {
      notes += other.notes;
      lag = std::max(lag, other.lag);
    }
  };
  /// By the generations of tables and ledgers.
  using Backlogs = std::map<schema::Generation, Backlog>;

  void set_backlogs(Backlogs backlogs);
  void set_built_percent(schema::Generation view, int percent);

  Backlog backlog_of(const KeptView& view) const;
  Backlog whole_backlog() const;
  int built_percent(const schema::Table& view) const;

 private:
  mutable std::mutex mutex_;
  Backlogs backlogs_;
  std::map<schema::Generation, int> built_percents_;
};

}  // namespace sibila::views

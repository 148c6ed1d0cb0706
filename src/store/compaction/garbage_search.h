#pragma once

#include "store/table_retention.h"
#include "store/version.h"

namespace sibila::store {

/// Finds the runs of one table that are worth rewriting for what they would lose. It samples them, and does
/// so less and less often while it finds nothing.
class GarbageSearch {
 public:
  struct Found {
    Runs inputs;
    /// Of their bytes, from 0 to 1.
    double share = 0;
  };

  /// `tables` is how many the store has.
  bool is_due(Timestamp now, std::size_t tables) const;
  /// Among `runs`, which are some of the table's in `whole`. An idle table is rewritten for less gain.
  Result<std::optional<Found>> run(Snapshot& whole, TableId table, const Runs& runs,
                                   const Retention& retention, bool is_idle, Timestamp now);
  /// What it has found cannot be rewritten yet, so it is to find that again.
  void repeat_at(Timestamp time);

 private:
  Timestamp due_at_ = 0;
  Timestamp interval_ = 0;
  // What the last search saw.
  std::weak_ptr<const Runs> runs_;
  std::weak_ptr<const schema::Table> schema_;
  bool was_idle_ = false;
};

}  // namespace sibila::store

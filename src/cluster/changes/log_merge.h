#pragma once

#include <map>

#include "changes.pb.h"
#include "cluster/changes/position.h"
#include "cluster/changes/stream.h"

namespace sibila::cluster {

/// The table that a request is for. Fails if it has no change stream.
Result<schema::TablePtr> table_to_follow(const schema::Schema& schema, const ChangeRequest& request);

/// Makes one page of a change stream from the members' logs. It sends nothing itself. Call, in this order:
/// query(), add() for each answer, merge(), ids_for() and leave_out() for each member, and finish().
class LogMerge {
 public:
  /// By default, of a node that serves alone.
  struct Circumstances {
    std::uint64_t epoch = 0;
    std::size_t members = 1;
    /// How many logs have a write at a quorum.
    std::uint64_t quorum = 1;
    /// How many members have been removed without handing their logs over, and when the last was.
    std::uint64_t losses = 0;
    std::uint64_t last_loss_epoch = 0;
  };

  LogMerge(schema::TablePtr table, ChangePosition start, std::size_t most_events,
           Circumstances circumstances);

  wire::ChangeQuery query() const;
  /// `member` is any number that tells it from the others.
  Result<> add(std::size_t member, wire::LogPages answer);
  /// Fails if the stream has lost changes after the position.
  Result<> merge(bool have_all_answered);

  /// Nothing if that member need not be asked.
  std::optional<wire::ChangeIds> ids_for(std::size_t member) const;
  void leave_out(const wire::SeenChanges& seen);

  ChangePage finish();

 private:
  struct Log {
    std::size_t member = 0;
    wire::LogPage page;
    int writes_taken = 0;
  };
  /// An entry that the page passes.
  struct Step {
    replica::LogId log = 0;
    wire::LogEntry* entry = nullptr;
    bool is_repair = false;
    /// Whether the reader has its change already.
    bool is_seen = false;
  };

  Result<> check_losses(bool have_all_answered) const;
  /// Each says whether it has come to the end of every log.
  bool take_writes();
  bool take_repairs();
  void take(replica::LogId log, wire::LogEntry& entry, bool is_repair);
  bool is_full() const { return ids_.size() >= most_events_; }

  const schema::TablePtr table_;
  const std::size_t most_events_;
  const Circumstances circumstances_;
  /// Before the first step, and after the last.
  ChangePosition start_;
  ChangePosition end_;
  std::map<replica::LogId, Log> logs_;
  std::vector<Step> steps_;
  /// Each change that the page passes, with the first step that does.
  std::map<replica::ChangeId, std::size_t> ids_;
  bool has_caught_up_ = false;
};

}  // namespace sibila::cluster

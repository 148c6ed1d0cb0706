#pragma once

#include <string>
#include <vector>

#include "replica/replica.h"

/// Reads a table's change stream, a page at a time. docs/changes.md has the design.
///
///     the node that is asked                          each member
///     position --------- CHANGES: the cursors ------> waits for a sync, and reads on in each of its logs
///     merges the logs <- entries --------------------
///     new ids ---------- CHANGES_SEEN --------------> looks for them at or before the cursors
///     page <------------ those that it has found ----
///
/// **Every change at or before a position's cursor, in any log, has been given to its reader.** So a change
/// is left out exactly when some log has it there, or the page has it already. That needs no clock, no
/// knowledge of who holds which range, and no state but the position.
namespace sibila::cluster {

struct ChangeRequest {
  std::string keyspace;
  std::string table;
  /// As ChangePosition::to_text() gave it. If it is empty, the page starts at the oldest change kept.
  std::string position;
  std::size_t most_events = 1000;
  /// It fails if members that cannot be reached may hide a write at a quorum. At ONE it never fails for
  /// those, and at ALL it does for any.
  Consistency consistency = Consistency::kOne;
};

struct ChangeEvent {
  /// See replica/changes/change.h. It has been checked against the page's table.
  Bytes change;
  /// It is what repair gave a replica, and stands in for changes that only a lost member may have logged.
  bool is_repair = false;
  /// From here a reader gets all that follows.
  std::string position;
};

struct ChangePage {
  schema::TablePtr table;
  /// There may be none, though more follow.
  std::vector<ChangeEvent> events;
  /// Where the next page starts.
  std::string position;
  /// Whether the reader now has all that the members which answered had acknowledged when it asked.
  bool has_caught_up = false;
  /// The endpoints of the other members.
  std::vector<std::string> unreachable;
};

/// For a node that serves alone. A member has Cluster::read_changes().
void read_own_changes(replica::Replica& replica, ChangeRequest request, Completion<ChangePage> done);

}  // namespace sibila::cluster

#pragma once

#include "changes.pb.h"
#include "replica/changes/change_log.h"

/// What a node answers about the logs of changes that it has: its own, and those that were handed to it.
namespace sibila::cluster {

/// `own_end` is from ChangeLog::await_end(), and the snapshot was taken after that.
Result<wire::LogPages> read_log_pages(store::Snapshot& snapshot, const replica::ChangeLog& changes,
                                      replica::Offset own_end, const wire::ChangeQuery& query);

Result<wire::SeenChanges> find_seen_changes(store::Snapshot& snapshot, const wire::ChangeIds& query);

wire::LogEntry to_wire(replica::LogEntry entry);

}  // namespace sibila::cluster

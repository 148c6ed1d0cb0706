#include "cluster/changes/stream.h"

#include "cluster/changes/hosted_logs.h"
#include "cluster/changes/log_merge.h"

namespace sibila::cluster {
namespace {

Result<ChangePage> read_own_page(replica::Replica& replica, store::Snapshot& snapshot, replica::Offset end,
                                 const ChangeRequest& request) {
  // The schema is no older than the snapshot, so it has the columns of every entry.
  const schema::TablePtr table = TRY(table_to_follow(*replica.schema(), request));
  LogMerge merge(table, TRY(ChangePosition::parse(request.position, *table)), request.most_events, {});
  TRY(merge.add(0, TRY(read_log_pages(snapshot, replica.changes(), end, merge.query()))));
  TRY(merge.merge(true));
  if (const std::optional<wire::ChangeIds> ids = merge.ids_for(0))
    merge.leave_out(TRY(find_seen_changes(snapshot, *ids)));
  return merge.finish();
}

}  // namespace

void read_own_changes(replica::Replica& replica, ChangeRequest request, Completion<ChangePage> done) {
  if (Result<schema::TablePtr> table = table_to_follow(*replica.schema(), request); !table)
    return done(Failure(std::move(table).error()));
  replica.changes().await_end([&replica, wanted = std::move(request),
                               answer = std::move(done)](Result<replica::Offset> end) mutable {
    if (!end) return answer(Failure(std::move(end).error()));
    const auto page = std::make_shared<Result<ChangePage>>();
    replica.inspect(
        [&replica, page, through = *end, asked = std::move(wanted)](store::Snapshot& snapshot) -> Result<> {
          *page = read_own_page(replica, snapshot, through, asked);
          return {};
        },
        [page, last = std::move(answer)](const Result<>&) mutable { last(std::move(*page)); });
  });
}

}  // namespace sibila::cluster

#include "cluster/heal/cleanup.h"

#include "cluster/data/paxos/acceptor.h"
#include "model/token_ranges.h"

namespace sibila::cluster {

Async<> Cleanup::erase_incoming_ranges(ViewPtr view) {
  return erase(view, unheld_ranges(*view, &*view->target));
}

Async<> Cleanup::erase_others_ranges(ViewPtr view) {
  return erase(view, unheld_ranges(*view, nullptr));
}

Cleanup::Ranges Cleanup::unheld_ranges(const View& view, const Layout* target) const {
  const std::vector<model::TokenRange> all = view.ranges();
  Ranges unheld;
  for (const wire::Replication& replication : view.state.layout().keyspaces()) {
    const std::string& keyspace = replication.keyspace();
    for (const model::TokenRange& range : all) {
      if (includes(view.layout.replicas(keyspace, range.last), context_.self)) continue;
      if (target == nullptr || includes(target->replicas(keyspace, range.last), context_.self))
        append_range(unheld[keyspace], range);
    }
  }
  return unheld;
}

Async<> Cleanup::erase(ViewPtr view, Ranges ranges) {
  if (ranges.empty()) co_return {};
  const auto turn = co_await hold_off();
  // The writes that were let in before the fence went up may still be under way.
  co_await context_.await_earlier(Durability::kNone);
  for (const auto& [generation, table] : view->tables()) {
    const auto found = ranges.find(table->keyspace);
    if (found == ranges.end()) continue;
    const std::vector<model::TokenRange>& unheld = found->second;
    for (const model::TokenRange& range : unheld)
      co_await erase_acceptors(context_, *view, replica::keys_between(generation, range));
    // drop_ranges() would look too, but later, when the step may have ended and the range have come back.
    // With nothing to drop, it still commits what an earlier call has dropped and failed to commit.
    const bool has_rows = co_await has_rows_in(*table, unheld);
    if (!has_rows && !may_be_uncommitted_) continue;
    co_await context_.check_step_of(*view);
    may_be_uncommitted_ = true;
    co_await completion_of(context_.runtime, [&](Completion<> done) {
      context_.replica.drop_ranges(generation, has_rows ? unheld : model::TokenRanges(), std::move(done));
    });
    may_be_uncommitted_ = false;
  }
  co_return {};
}

/// Dead ones count too.
Async<bool> Cleanup::has_rows_in(const schema::Table& table, const std::vector<model::TokenRange>& ranges) {
  bool has_any = false;
  co_await context_.inspect([&](store::Snapshot& snapshot) -> Result<> {
    for (const model::TokenRange& range : ranges) {
      const replica::KeyRange keys = replica::keys_between(table.generation, range);
      const replica::Excerpt first = TRY(replica::read_excerpt(snapshot, table, keys, 1, 1));
      has_any = !first.patch.empty() || first.reached < keys.upper;
      if (has_any) break;
    }
    return {};
  });
  co_return has_any;
}

}  // namespace sibila::cluster

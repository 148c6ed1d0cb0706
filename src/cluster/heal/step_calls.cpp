#include "cluster/heal/step_calls.h"

namespace sibila::cluster {

Result<schema::TablePtr> StepCalls::table() const {
  const View& now = *context.view;
  const bool outlasts_step =
      span_ == Span::kPlacement && !step_.target && !now.target &&
      now.state.layout().SerializeAsString() == step_.state.layout().SerializeAsString();
  if (!outlasts_step) TRY(context.check_step_of(step_));
  if (is_table_gone()) return fail(kStale, "The table has been dropped or truncated");
  return context.view->table(generation);
}

Async<> StepCalls::persist(Bytes member_id, Attempt attempt) {
  constexpr int kMostTries = 5;
  for (int failures = 0;;) {
    co_await table();
    const ViewPtr view = context.view;
    const Member* member = view->find(member_id);
    if (member == nullptr) co_return fail(ErrorCode::kConnection, "A node has been removed");
    if (!context.liveness.is_up(*member))
      co_return fail(ErrorCode::kConnection, "Node {} is down", member->endpoint());

    const Result<> outcome = co_await attempt(*view, *member).attempt();
    if (outcome || outcome.error().code == ErrorCode::kIo) co_return outcome;
    co_await context.back_off(kStalePause, 2 * failures, 1s);
    const bool has_met_fence = outcome.error().code == kStale && view->epoch() < context.view->state.fence();
    if (!has_met_fence && ++failures == kMostTries) co_return outcome;
  }
}

Async<> StepCalls::write_for_next_chunk(replica::ChunkScope& rest, ChunkJob job) {
  const schema::TablePtr current = co_await table();
  replica::Chunk chunk;
  co_await context.inspect_in_background([&](store::Snapshot& snapshot) -> Result<> {
    chunk = TRY(replica::read_chunk(snapshot, current, rest));
    return {};
  });
  co_await context.local.write([&](replica::Edit& edit) { return job(edit, chunk); }, Durability::kNone);
  rest.keys.lower = chunk.reached;
  co_return {};
}

}  // namespace sibila::cluster

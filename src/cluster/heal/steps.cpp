#include "cluster/heal/steps.h"

#include "base/log.h"
#include "cluster/changes/handover.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/heal/comparison.h"
#include "cluster/heal/range_copy.h"
#include "cluster/heal/repair.h"
#include "cluster/heal/span_store.h"
#include "cluster/heal/streaming.h"
#include "cluster/range_horizons.h"

namespace sibila::cluster {

Steps::Steps(Context& context, Hints& hints, BatchLog& batches, Proposer& paxos)
    : context_(context), hints_(hints), batches_(batches), paxos_(paxos) {
  context.messenger.serve<wire::Nothing>(wire::PROGRESS, Messenger::Guard::kCaughtUp,
                                         [this](const wire::Nothing&) { return report(); });
  serve_comparisons(context);
  serve_copies(context);
  serve_spans(context);
  serve_log_handovers(context);
}

void Steps::describe_progress(wire::Ping& ping) const {
  ping.set_step_percent(progress_->percent());
  ping.set_step_bytes(progress_->bytes);
  if (const auto left = progress_->time_left(context_.runtime.now()))
    ping.set_step_seconds_left(static_cast<std::uint32_t>(left->count()));
}

Async<wire::Progress> Steps::report() {
  co_return report_.value_or(wire::Progress());
}

void Steps::follow_view() {
  const ViewPtr view = context_.view;
  if (report_ && report_->step_epoch() == view->state.step_epoch()) return;
  report_.emplace().set_step_epoch(view->state.step_epoch());
  progress_ = std::make_shared<StepProgress>(context_.runtime.now());
  context_.runtime.spawn(do_step(view, progress_), [this, view](const Result<>& outcome) {
    if (!context_.check_step_of(*view)) return;
    if (!outcome && view->target) {
      log::error("Ranges cannot move. {}", outcome.error().message);
      context_.runtime.after(5s, [this, view] {
        if (context_.check_step_of(*view)) report_.reset();
        follow_view();
      });
      return;
    }
    if (!outcome && view->state.step() != wire::IDLE)
      log::warning("This round of repair is partial. {}", outcome.error().message);
    report_->set_is_done(true);
    report_->set_has_failed(!outcome);
    progress_->share = 1;
  });
}

Async<> Steps::do_step(ViewPtr view, std::shared_ptr<StepProgress> progress) {
  // A member that has handed its logs over stays after all, if every other has been removed meanwhile.
  if (view->state.step() != wire::SWITCH) context_.replica.changes().unseal();
  switch (view->state.step()) {
    case wire::ERASE: co_await cleanup_.erase_incoming_ranges(view); break;
    case wire::STREAM: co_await stream_ranges(context_, cleanup_, view, *progress); break;
    case wire::SWITCH: co_await hand_over(view); break;
    case wire::SETTLE: co_await settle(view); break;
    case wire::FLUSH: co_await flush(view); break;
    case wire::REPAIR: co_await repair(view, *progress); break;
    default: co_await tidy(view);
  }
  co_return co_await context_.await_earlier(Durability::kSynced).attempt();
}

Async<> Steps::hand_over(ViewPtr view) {
  if (includes(view->target->members(), context_.self) || !includes(view->layout.members(), context_.self))
    co_return {};
  co_await context_.await_earlier(Durability::kSynced);
  co_await hand_over_logs(context_, view);
  co_await batches_.replay();
  co_await await_notes(*view);
  co_return co_await hints_.deliver_all().attempt();
}

// The writes that come later go to the new replicas too, which store notes of their own.
Async<> Steps::await_notes(const View& view) {
  const Timestamp began = context_.clock.now();
  for (bool has_earlier = true;; co_await context_.runtime.sleep(200ms)) {
    co_await context_.check_step_of(view);
    co_await context_.inspect([&](store::Snapshot& snapshot) -> Result<> {
      const std::vector<replica::StoredNote> oldest = TRY(replica::list_notes(snapshot, {}));
      has_earlier = !oldest.empty() && oldest.front().since <= began;
      return {};
    });
    if (!has_earlier) co_return {};
  }
}

Async<> Steps::settle(ViewPtr view) {
  return context_.await_writes_before(view->state.round().number());
}

Async<> Steps::flush(ViewPtr view) {
  constexpr int kMostTries = 5;
  for (int failures = 1;; ++failures) {
    const Result<> outcome = co_await try_to_flush(view).attempt();
    if (outcome || outcome.error().code == ErrorCode::kUnavailable || failures == kMostTries)
      co_return outcome;
    co_await context_.back_off(kStalePause, 2 * failures, 1s);
    co_await context_.check_step_of(*view);
  }
}

Async<> Steps::try_to_flush(ViewPtr view) {
  co_await context_.await_earlier(Durability::kNone);
  co_await batches_.replay();
  for (const Bytes& prefix : co_await unfinished_partitions(context_)) {
    co_await context_.check_step_of(*view);
    const schema::TablePtr table = context_.view->table(replica::generation_of(prefix));
    if (!table) continue;
    const Members& replicas = view->layout.replicas(table->keyspace, replica::token_in(prefix));
    if (!includes(replicas, context_.self) || waits_for_absent(*view, replicas)) continue;
    Bytes partition_key;
    co_await replica::split_partition(prefix, partition_key);
    // Its proposer may have used either level.
    co_await paxos_.finish_pending(table, partition_key, Consistency::kSerial);
    if (view->layout.factors(table->keyspace).size() > 1)
      co_await paxos_.finish_pending(table, partition_key, Consistency::kLocalSerial);
  }
  co_return {};
}

Async<> Steps::repair(ViewPtr view, StepProgress& progress) {
  Result<> flushed;
  // A member that was left out may have logged an old batch here since this node's Flush.
  if (!view->state.round().absent().empty()) {
    co_await context_.await_earlier(Durability::kNone);
    flushed = co_await batches_.check_none_before(view->state.round().number()).attempt();
  }
  co_await repair_ranges(context_, view, progress);
  co_return flushed;
}

Async<> Steps::tidy(ViewPtr view) {
  co_await forget_copies(context_);
  co_await tidy_spans(context_, view);
  co_await cleanup_.erase_others_ranges(view);
  co_return co_await forget_acceptors(context_).attempt();
}

}  // namespace sibila::cluster

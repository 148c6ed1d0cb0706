#include "cluster/heal/steps.h"

#include "base/log.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/heal/pull.h"

namespace sibila::cluster {
namespace {

constexpr int kTriesInRound = 5;

Async<> pause_after(Context& context, int failures) {
  return context.back_off(kStalePause, 2 * failures, 1s);
}

}  // namespace

Steps::Steps(Context& context, Hints& hints, BatchLog& batches, Proposer& paxos)
    : context_(context), hints_(hints), batches_(batches), paxos_(paxos) {
  context.messenger.serve<wire::Nothing>(wire::PROGRESS, Messenger::Guard::kCaughtUp,
                                         [this](const wire::Nothing&) { return report(); });
}

Async<wire::Progress> Steps::report() {
  co_return progress_.value_or(wire::Progress());
}

void Steps::follow_view() {
  const ViewPtr view = context_.view;
  if (progress_ && progress_->step_epoch() == view->state.step_epoch()) return;
  progress_.emplace().set_step_epoch(view->state.step_epoch());
  percent_ = 0;
  context_.runtime.spawn(do_step(view), [this, view](const Result<>& outcome) {
    if (!context_.check_step_of(*view)) return;
    if (!outcome && view->target) {
      log::error("Ranges cannot move. {}", outcome.error().message);
      context_.runtime.after(5s, [this, view] {
        if (context_.check_step_of(*view)) progress_.reset();
        follow_view();
      });
      return;
    }
    if (!outcome && view->state.step() != wire::IDLE)
      log::warning("This round of repair is partial. {}", outcome.error().message);
    progress_->set_is_done(true);
    progress_->set_is_partial(!outcome);
    percent_ = 100;
  });
}

Async<> Steps::do_step(ViewPtr view) {
  switch (view->state.step()) {
    case wire::ERASE: co_await cleanup_.erase_incoming_ranges(view); break;
    case wire::STREAM: co_await stream(view); break;
    case wire::SWITCH: co_await hand_over(view); break;
    case wire::SETTLE: co_await settle(view); break;
    case wire::FLUSH: co_await flush(view); break;
    case wire::REPAIR: co_await repair(view); break;
    default: co_await tidy(view);
  }
  co_return co_await context_.await_earlier(Durability::kSynced).attempt();
}

Async<> Steps::stream(ViewPtr view) {
  // Each new replica takes from every old one, so whatever any level had acknowledged is then on all of them.
  co_return co_await transfer_all(
      view, plan_transfers(*view,
                           [&](const Members& old, const std::string& keyspace, ring::Token token) {
                             const Members next = view->target->replicas(keyspace, token);
                             return includes(next, context_.self) && !std::ranges::is_permutation(old, next);
                           }))
      .attempt();
}

Async<> Steps::hand_over(ViewPtr view) {
  if (includes(view->target->members(), context_.self) || !includes(view->layout.members(), context_.self))
    co_return {};
  co_await context_.await_earlier(Durability::kSynced);
  co_await batches_.replay();
  co_return co_await hints_.deliver_all().attempt();
}

Async<> Steps::settle(ViewPtr view) {
  return context_.await_writes_before(view->state.round().number());
}

Async<> Steps::flush(ViewPtr view) {
  for (int failures = 1;; ++failures) {
    const Result<> outcome = co_await try_to_flush(view).attempt();
    if (outcome || outcome.error().code == ErrorCode::kUnavailable || failures == kTriesInRound)
      co_return outcome;
    co_await pause_after(context_, failures);
    co_await context_.check_step_of(*view);
  }
}

Async<> Steps::try_to_flush(ViewPtr view) {
  co_await context_.await_earlier(Durability::kNone);
  co_await batches_.replay();
  for (const Bytes& prefix : co_await unfinished_partitions(context_)) {
    co_await context_.check_step_of(*view);
    const schema::TablePtr table = context_.view->table(replica::generation_of(prefix));
    if (!table || !includes(view->layout.replicas(table->keyspace, replica::token_in(prefix)), context_.self))
      continue;
    Bytes partition_key;
    co_await replica::split_partition(prefix, partition_key);
    // Its proposer may have used either level.
    co_await paxos_.settle(table, partition_key, Consistency::kSerial);
    if (view->layout.factors(table->keyspace).size() > 1)
      co_await paxos_.settle(table, partition_key, Consistency::kLocalSerial);
  }
  co_return {};
}

Async<> Steps::repair(ViewPtr view) {
  return transfer_all(view,
                      plan_transfers(*view, [this](const Members& replicas, const std::string&, ring::Token) {
                        return includes(replicas, context_.self);
                      }));
}

Async<> Steps::tidy(ViewPtr view) {
  co_await cleanup_.erase_others_ranges(view);
  co_return co_await forget_acceptors(context_).attempt();
}

std::vector<Steps::Transfer> Steps::plan_transfers(
    const View& view,
    const std::function<bool(const Members&, const std::string&, ring::Token)>& wants) const {
  std::vector<Transfer> transfers;
  const std::vector<model::TokenRange> ranges = view.ranges();
  for (const wire::Replication& replication : view.state.layout().keyspaces()) {
    const std::string& keyspace = replication.keyspace();
    std::map<Bytes, std::vector<model::TokenRange>> by_source;
    for (const model::TokenRange& range : ranges) {
      const Members replicas = view.layout.replicas(keyspace, range.last);
      if (!wants(replicas, keyspace, range.last)) continue;
      for (const Member* source : replicas) append_range(by_source[source->id()], range);
    }
    by_source.erase(context_.self);
    for (const auto& [source, joined] : by_source) {
      for (const model::TokenRange& range : joined) transfers.push_back({source, keyspace, range});
    }
  }
  return transfers;
}

Async<> Steps::transfer_all(ViewPtr step, std::vector<Transfer> transfers) {
  Result<> outcome;
  for (std::size_t done = 0; done < transfers.size(); ++done) {
    // A table that is made during the step has had every write on all its replicas.
    for (const auto& [generation, table] : step->tables()) {
      if (table->keyspace != transfers[done].keyspace) continue;
      if (Result<> moved = co_await transfer(*step, transfers[done], generation).attempt(); !moved)
        outcome = std::move(moved);
      co_await context_.check_step_of(*step);
    }
    percent_ = static_cast<unsigned>(100 * (done + 1) / transfers.size());
  }
  co_return outcome;
}

Async<> Steps::transfer(const View& step, const Transfer& wanted, schema::Generation generation) {
  const bool moves = step.target.has_value();
  replica::KeyRange keys = replica::keys_between(generation, wanted.tokens);
  for (int failures = 0;;) {
    co_await context_.check_step_of(step);
    const ViewPtr view = context_.view;
    const schema::TablePtr table = view->table(generation);
    const Member* source = view->find(wanted.source);
    if (!table || source == nullptr || (moves && source->status() == Member::GONE)) co_return {};
    const Bytes began_at = keys.lower;
    Result<> outcome = fail(ErrorCode::kConnection, "Node {} is down", source->endpoint());
    const bool is_up = context_.liveness.is_up(*source);
    if (is_up)
      outcome = moves ? co_await pull_acceptors(context_, *view, *source, keys).attempt() : Result<>();
    if (outcome)
      outcome =
          co_await pull(context_, *view, *source, *table, keys, !moves && !step.state.round().is_forced())
              .attempt();
    if (outcome || (!moves && !is_up)) co_return outcome;
    if (keys.lower != began_at) failures = 0;
    co_await pause_after(context_, failures);
    // Any table's DROP or TRUNCATE raises the fence, so a try that met a new one does not count.
    if (outcome.error().code == kStale && view->epoch() < context_.view->state.fence()) continue;
    if (++failures == kTriesInRound && !moves) co_return outcome;
  }
}

}  // namespace sibila::cluster

#include "cluster/heal/repair.h"

#include "cluster/heal/comparison.h"
#include "cluster/heal/span_store.h"
#include "cluster/range_horizons.h"

namespace sibila::cluster {
namespace {

/// In the background it rests three quarters of the time.
constexpr int kRestInRepair = 3;
/// What a restart may make it do again, besides the range that it was at.
constexpr Duration kCheckpointInterval = 10s;

class TableRepair {
 public:
  TableRepair(Context& context, const View& step, const schema::Table& table, Pace& pace)
      : context_(context), step_(step), table_(table), calls_(context, step, table.generation), pace_(pace) {}

  /// It goes on after a failure, with the ranges and the replicas that it can. It fails if it leaves a range
  /// that the round would count as finished.
  Async<> run(std::span<const model::TokenRange> ranges, StepProgress& progress, double share) {
    Result<> outcome;
    for (const model::TokenRange& range : ranges) {
      Result<> repaired = co_await repair(range).attempt();
      if (!repaired && !waits_for_absent(step_, step_.layout.replicas(table_.keyspace, range.last)))
        outcome = std::move(repaired);
      if (&range == &ranges.back() || context_.runtime.now() - checkpoint_at_ >= kCheckpointInterval) {
        if (Result<> noted = co_await checkpoint().attempt(); !noted) outcome = std::move(noted);
      }
      co_await context_.check_step_of(step_);
      if (calls_.is_table_gone()) co_return {};
      progress.share += share / static_cast<double>(ranges.size());
    }
    co_return outcome;
  }

 private:
  bool leads(const Members& replicas) const {
    const Members up = context_.liveness.up_among(replicas);
    return !up.empty() && up.front()->id() == context_.self;
  }

  Async<> repair(model::TokenRange range) {
    const Members& replicas = step_.layout.replicas(table_.keyspace, range.last);
    if (!leads(replicas)) co_return {};
    Result<> outcome;
    std::vector<Bytes> others;
    std::optional<Timestamp> since;
    for (const Member* replica : replicas) {
      const Result<const wire::Spans*> spans = co_await spans_of(replica->id()).attempt();
      if (!spans) {
        outcome = Failure(spans.error());
        continue;
      }
      if (replica->id() != context_.self) others.push_back(replica->id());
      if (const std::optional<Timestamp> its = unrepaired_since(**spans, range))
        since = std::min(since.value_or(*its), *its);
    }

    const bool is_whole = outcome && replicas.front()->id() == context_.self;
    Comparison comparison(calls_, is_whole ? Comparison::Role::kPrimary : Comparison::Role::kStandIn,
                          std::move(others), pace_);
    const bool is_full = step_.state.round().is_full();
    if (since) co_await comparison.run(range, since);
    if (is_full) co_await comparison.run(range, std::nullopt);
    if (is_whole && (since || is_full)) note_repaired(range, replicas);
    co_return outcome;
  }

  /// Each replica is asked once.
  Async<const wire::Spans*> spans_of(Bytes replica) {
    if (!spans_.contains(replica)) {
      wire::SpanQuery query;
      query.set_generation(table_.generation);
      Result<wire::Spans> reply =
          co_await calls_.call<wire::Spans>(replica, wire::UNREPAIRED, query).attempt();
      spans_.emplace(replica, std::move(reply));
    }
    const Result<wire::Spans>& known = spans_.at(replica);
    if (!known) co_return Failure(known.error());
    co_return &*known;
  }

  void note_repaired(model::TokenRange range, const Members& replicas) {
    for (const Member* replica : replicas) {
      wire::Repaired& repaired = repaired_[replica->id()];
      repaired.set_generation(table_.generation);
      wire::Span& span = *repaired.add_spans();
      span.set_first_token(range.first);
      span.set_last_token(range.last);
    }
  }

  /// No replica may forget a span until all have on their disks what they showed or were sent.
  Async<> checkpoint() {
    checkpoint_at_ = context_.runtime.now();
    const std::map<Bytes, wire::Repaired> repaired = std::exchange(repaired_, {});
    std::vector<Async<>> syncs;
    for (const auto& [replica, ranges] : repaired) syncs.push_back(sync(replica));
    for (Result<>& synced : co_await results_of(context_.runtime, std::move(syncs)))
      co_await std::move(synced);
    for (const auto& [replica, ranges] : repaired) co_await calls_.call(replica, wire::REPAIRED, ranges);
    co_return {};
  }

  Async<> sync(Bytes replica) {
    wire::SpanQuery query;
    query.set_generation(table_.generation);
    query.set_syncs(true);
    const auto reply = co_await calls_.call<wire::Spans>(replica, wire::UNREPAIRED, query);
    // A crash may have taken from it what it had shown, and so may the mending of a damaged page.
    if (reply.incarnation() != spans_.at(replica)->incarnation()) {
      co_return fail(ErrorCode::kConnection, "Node {} has restarted, or replaced a damaged page",
                     step_.find(replica)->endpoint());
    }
    co_return {};
  }

  Context& context_;
  const View& step_;
  const schema::Table& table_;
  StepCalls calls_;
  Pace& pace_;
  /// By host id, as each had them before anything was compared.
  std::map<Bytes, Result<wire::Spans>> spans_;
  /// By host id: its ranges that have been repaired since the last checkpoint.
  std::map<Bytes, wire::Repaired> repaired_;
  Duration checkpoint_at_ = context_.runtime.now();
};

}  // namespace

// A table that is made during the step has only writes of this round.
Async<> repair_ranges(Context& context, ViewPtr step, StepProgress& progress) {
  const std::vector<model::TokenRange> ranges = step->ranges();
  const double share = 1 / static_cast<double>(std::max<std::size_t>(step->tables().size(), 1));
  Pace pace(context.runtime, step->state.round().is_forced() ? 0 : kRestInRepair);
  Result<> outcome;
  for (const auto& [generation, table] : step->tables()) {
    TableRepair repair(context, *step, *table, pace);
    if (Result<> repaired = co_await repair.run(ranges, progress, share).attempt(); !repaired)
      outcome = std::move(repaired);
    co_await context.check_step_of(*step);
  }
  co_return outcome;
}

}  // namespace sibila::cluster

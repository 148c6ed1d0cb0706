#include "cluster/heal/mending.h"

#include "base/log.h"
#include "cluster/counter_shards.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/heal/range_copy.h"
#include "cluster/heal/scope.h"
#include "cluster/heal/step_calls.h"
#include "store/damage/damage.h"

namespace sibila::cluster {
namespace {

constexpr Duration kScrubTick = 1s;
constexpr Duration kLongestWaitToMend = 60s;

/// Some damaged tokens that have the same replicas.
struct Hole {
  model::TokenRange tokens;
  /// By host id. There are none if this node no longer holds those tokens.
  std::vector<Bytes> sources;
};

class TableMending {
 public:
  TableMending(Context& context, Log& log, schema::TablePtr table)
      : context_(context), log_(log), table_(std::move(table)) {}

  Async<> run() {
    co_await context_.inspect([this](store::Snapshot& snapshot) { return find_tokens(snapshot); });
    if (tokens_.empty()) co_return {};
    const std::vector<Hole> holes = co_await plan();
    std::shared_ptr<const store::Runs> aside;
    co_await maintain([&](store::Store& store) -> Result<> {
      aside = TRY(store.set_aside(table_->generation));
      return {};
    });
    const auto cordon = context_.common.cordon.put_up(table_->generation, tokens_);
    co_await raise_fence();
    for (const Hole& hole : holes) {
      co_await doubt_commits(context_, replica::keys_between(table_->generation, hole.tokens));
      for (const Bytes& source : hole.sources) co_await take_from(source, hole.tokens);
    }
    if (table_->has_counters()) co_await give_up_shards(context_);
    co_await calls_.table();
    co_await maintain([&](store::Store& store) { return store.excise(table_->generation, *aside, tokens_); });
    // A row that it has forgotten may have made the entry of the others' version seem stale.
    Pace pace(context_.runtime, 0);
    for (const model::TokenRange& tokens : tokens_) co_await add_index_entries(calls_, tokens, pace);
    log::warning("The damaged pages of {}.{} have been mended from other replicas. Check this node's disk",
                 table_->keyspace, table_->name);
    co_return {};
  }

 private:
  Result<> find_tokens(store::Snapshot& snapshot) {
    for (const store::RunPtr& run : snapshot.version->runs_of(table_->generation)) {
      for (const store::SegmentPtr& segment : run->segments) {
        if (!snapshot.files->is_damaged(*segment)) continue;
        std::ranges::copy(TRY(store::find_damage(*snapshot.files, *segment)), std::back_inserter(tokens_));
      }
    }
    tokens_ = model::union_of(std::move(tokens_));
    return {};
  }

  /// A write at QUORUM may be on any one of the others, so it needs them all.
  Result<std::vector<Bytes>> sources_of(ring::Token token) const {
    std::vector<Bytes> sources;
    // Until ERASE has ended, a node has none of the ranges that it is to gain.
    const Members holders = step_->state.step() == wire::ERASE
                                ? step_->layout.replicas(table_->keyspace, token)
                                : step_->write_replicas(table_->keyspace, token);
    if (!includes(holders, context_.self)) return sources;
    for (const Member* replica : step_->for_reads().replicas(table_->keyspace, token)) {
      if (replica->id() == context_.self || replica->status() == Member::GONE) continue;
      if (!context_.liveness.is_up(*replica))
        return fail(ErrorCode::kUnavailable, "Node {} is down", replica->endpoint());
      sources.push_back(replica->id());
    }
    if (sources.empty()) return fail(ErrorCode::kUnavailable, "There is no other copy: restore a backup");
    return sources;
  }

  Result<std::vector<Hole>> plan() const {
    std::vector<Hole> holes;
    for (const model::TokenRange& range : step_->ranges()) {
      for (const model::TokenRange& damaged : tokens_) {
        if (!range.overlaps(damaged)) continue;
        holes.push_back({{std::max(range.first, damaged.first), std::min(range.last, damaged.last)},
                         TRY(sources_of(range.last))});
      }
    }
    return holes;
  }

  Async<> raise_fence() {
    co_await log_.propose(
        [](Log::Draft& draft) -> Result<bool> {
          draft.state.set_fence(draft.state.epoch());
          return true;
        },
        false);
    co_return co_await context_.await_earlier(Durability::kNone).attempt();
  }

  Async<> take_from(Bytes source, model::TokenRange tokens) {
    wire::Scope rest = scope_of(context_, table_->generation, tokens);
    rest.set_refuses_pages(true);
    // A tombstone that one of them may purge can still hide what another sends.
    rest.set_repaired(replica::Horizons().repaired);
    while (rest.lower() < rest.upper()) {
      auto chunk = co_await calls_.call<wire::Chunk>(source, wire::COPY, rest);
      co_await check_reached(rest, chunk.reached());
      wire::Mending mending;
      mending.set_patch(std::move(*chunk.mutable_entries()));
      if (!mending.patch().empty()) co_await calls_.call(context_.self, wire::MEND, mending);
      rest.set_lower(chunk.reached());
    }
    co_return {};
  }

  Async<> maintain(std::move_only_function<Result<>(store::Store&)> work) {
    return completion_of(context_.runtime, [this, queued = std::move(work)](Completion<> done) mutable {
      context_.replica.maintain(std::move(queued), std::move(done));
    });
  }

  Context& context_;
  Log& log_;
  const schema::TablePtr table_;
  const ViewPtr step_ = context_.view;
  /// No round can purge what it takes meanwhile, since the cordon keeps a new deletion from being repaired.
  StepCalls calls_{context_, *step_, table_->generation, StepCalls::Span::kPlacement};
  model::TokenRanges tokens_;
};

class Scrubber {
 public:
  Scrubber(Context& context, Log& log) : context_(context), log_(log) {}

  Async<> run() {
    // The wall clock tells where in the interval it is, so no restart sends the scrub back to the start.
    const Duration offset = Duration(context_.clock.now()) - context_.runtime.now();
    const auto second = [&] { return static_cast<std::uint64_t>((context_.runtime.now() + offset) / 1s); };
    for (std::uint64_t from = second();;) {
      co_await context_.runtime.sleep(kScrubTick);
      const std::uint64_t until = second();
      for (const store::SegmentPtr& segment : due_between(std::exchange(from, until), until))
        co_await context_
            .inspect_in_background([&](store::Snapshot& now) { return check(*now.files, *segment); })
            .attempt();
      if (context_.runtime.now() >= next_try_at_) co_await mend_known_damage();
    }
  }

 private:
  /// Each segment has its second in the interval, by its CRC.
  std::vector<store::SegmentPtr> due_between(std::uint64_t from, std::uint64_t until) const {
    const auto interval = static_cast<std::uint64_t>(context_.settings.scrub_interval.count());
    std::vector<store::SegmentPtr> due;
    if (interval == 0) return due;
    const store::Snapshot snapshot = context_.replica.snapshot();
    for (const auto& [table, runs] : snapshot.version->tables) {
      for (const store::RunPtr& run : *runs) {
        std::ranges::copy_if(run->segments, std::back_inserter(due), [&](const store::SegmentPtr& segment) {
          return (segment->crc + interval - from % interval) % interval < until - from;
        });
      }
    }
    return due;
  }

  static Result<> check(store::SegmentFiles& files, const store::Segment& segment) {
    if (store::is_intact(files, segment).value_or(false)) return {};
    if (const auto found = store::find_damage(files, segment); !found)
      log::error("{}", found.error().message);
    return {};
  }

  Async<> mend_known_damage() {
    if (!context_.replica.snapshot().files->has_damage()) co_return {};
    const ViewPtr view = context_.view;
    Result<> outcome;
    for (const auto& [generation, table] : view->tables()) {
      if (!is_damaged(generation)) continue;
      TableMending mending(context_, log_, table);
      const Result<> mended = co_await mending.run().attempt();
      if (mended) continue;
      outcome = fail(mended.error().code, "The damage in {}.{} cannot be mended yet. {}", table->keyspace,
                     table->name, mended.error().message);
    }
    // Each try flushes, and raises the fence.
    wait_ = outcome ? Duration() : std::min(wait_ * 3 / 2 + kScrubTick, kLongestWaitToMend);
    next_try_at_ = context_.runtime.now() + wait_;
    const std::string cause = outcome ? "" : outcome.error().message;
    if (std::exchange(logged_cause_, cause) != cause && !outcome) log::warning("{}", cause);
    co_return {};
  }

  bool is_damaged(schema::Generation table) const {
    const store::Snapshot snapshot = context_.replica.snapshot();
    return std::ranges::any_of(snapshot.version->runs_of(table), [&](const store::RunPtr& run) {
      return std::ranges::any_of(run->segments, [&](const store::SegmentPtr& segment) {
        return snapshot.files->is_damaged(*segment);
      });
    });
  }

  Context& context_;
  Log& log_;
  Duration wait_{};
  Duration next_try_at_{};
  std::string logged_cause_;
};

}  // namespace

Async<> scrub_and_mend(Context& context, Log& log) {
  Scrubber scrubber(context, log);
  co_return co_await scrubber.run().attempt();
}

}  // namespace sibila::cluster

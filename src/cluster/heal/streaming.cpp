#include "cluster/heal/streaming.h"

#include <list>

#include "base/log.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/heal/comparison.h"
#include "cluster/heal/range_copy.h"
#include "cluster/heal/span_store.h"

namespace sibila::cluster {
namespace {

/// Each range that is being copied rests half of the time.
constexpr int kRestInMove = 1;
constexpr std::size_t kFewestRangesAtOnce = 2;
constexpr std::size_t kMostRangesAtOnce = 8;
constexpr Duration kPauseAfterFailure = 500ms;
constexpr Duration kLogInterval = 10s;
/// For the progress, a table counts as at least this large.
constexpr double kSmallestTable = 1 << 10;
constexpr double kBytesInMegabyte = 1e6;

double share_of_ring(model::TokenRange tokens) {
  return static_cast<double>(static_cast<std::uint64_t>(tokens.last) -
                             static_cast<std::uint64_t>(tokens.first)) /
         0x1p64;
}

struct MovingRange {
  model::TokenRange tokens;
  /// The other old replicas, by host id.
  std::vector<Bytes> sources;
  bool is_gained = false;
  /// The share of the ring that has been copied of it.
  double copied = 0;
};

struct MovingTable {
  schema::TablePtr table;
  std::vector<MovingRange> ranges;
  /// About how many bytes it would have over the whole ring.
  double bytes = kSmallestTable;
};

std::vector<MovingRange> moving_ranges(const View& step, const std::string& keyspace, const Bytes& self) {
  std::vector<MovingRange> moving;
  for (const model::TokenRange& tokens : step.ranges()) {
    const Members& old = step.layout.replicas(keyspace, tokens.last);
    const Members& next = step.target->replicas(keyspace, tokens.last);
    if (!includes(next, self) || std::ranges::is_permutation(old, next)) continue;
    MovingRange& range =
        moving.emplace_back(MovingRange{.tokens = tokens, .is_gained = !includes(old, self)});
    for (const Member* source : old) {
      if (source->id() != self) range.sources.push_back(source->id());
    }
  }
  return moving;
}

class Streaming {
 public:
  Streaming(Context& context, Cleanup& cleanup, const View& step, StepProgress& progress)
      : context_(context), cleanup_(cleanup), step_(step), progress_(progress) {}

  Async<> run() {
    plan();
    for (MovingTable& moving : pending_) co_await estimate_size(moving);
    progress_.bytes = static_cast<std::uint64_t>(total_bytes_);
    for (std::string logged_cause;; co_await context_.runtime.sleep(kPauseAfterFailure)) {
      const Result<> outcome = co_await move_pending().attempt();
      co_await context_.check_step_of(step_);
      if (outcome) co_return {};
      if (std::exchange(logged_cause, outcome.error().message) != outcome.error().message)
        log::warning("Ranges cannot move yet. {}", logged_cause);
    }
  }

 private:
  /// A table that is made during the step has had every write sent to its new replicas.
  void plan() {
    std::map<std::string, std::vector<MovingRange>> by_keyspace;
    for (const auto& [generation, table] : step_.tables()) {
      const auto [ranges, is_new] = by_keyspace.try_emplace(table->keyspace);
      if (is_new) ranges->second = moving_ranges(step_, table->keyspace, context_.self);
      if (!ranges->second.empty()) pending_.push_back({table, ranges->second});
    }
  }

  /// From what one old replica holds. Without an answer, only the progress is the poorer.
  Async<> estimate_size(MovingTable& moving) {
    const auto first = std::ranges::find_if(moving.ranges, &MovingRange::is_gained);
    if (first == moving.ranges.end()) co_return {};
    StepCalls calls(context_, step_, moving.table->generation);
    for (const Bytes& source : first->sources) {
      const Result<wire::Spans> answer = co_await ask_for_spans(calls, source).attempt();
      if (!answer) continue;
      const double held = share_held_by(source, moving.table->keyspace);
      moving.bytes = std::max(kSmallestTable, static_cast<double>(answer->table_bytes()) / held);
      break;
    }
    for (const MovingRange& range : moving.ranges)
      total_bytes_ += range.is_gained ? moving.bytes * share_of_ring(range.tokens) : 0;
    total_bytes_ = std::min(total_bytes_, 0x1p62);
    co_return {};
  }

  double share_held_by(const Bytes& id, const std::string& keyspace) const {
    const Members& members = step_.layout.members();
    const auto site = std::ranges::find(members, id, &Member::id) - members.begin();
    return step_.layout.placement().shares(step_.layout.factors(keyspace)).at(static_cast<std::size_t>(site));
  }

  /// Those that have been held since the step began.
  void drop_held_ranges(MovingTable& moving) const {
    const View& now = *context_.view;
    if (!now.target) return;
    std::erase_if(moving.ranges, [&](const MovingRange& range) {
      return std::ranges::is_permutation(now.layout.replicas(moving.table->keyspace, range.tokens.last),
                                         now.target->replicas(moving.table->keyspace, range.tokens.last));
    });
  }

  /// A table that fails does not hold up the others.
  Async<> move_pending() {
    Result<> outcome;
    for (auto moving = pending_.begin(); moving != pending_.end();) {
      drop_held_ranges(*moving);
      StepCalls calls(context_, step_, moving->table->generation);
      Result<> moved = co_await move_table(calls, *moving).attempt();
      co_await context_.check_step_of(step_);
      if (moved || calls.is_table_gone()) {
        moving = pending_.erase(moving);
      } else {
        outcome = std::move(moved);
        ++moving;
      }
    }
    co_return outcome;
  }

  Async<> move_table(StepCalls& calls, MovingTable& moving) {
    const std::size_t at_once =
        std::clamp(context_.common.loops.size() / 2, kFewestRangesAtOnce, kMostRangesAtOnce);
    std::size_t next = 0;
    std::vector<Async<>> copiers;
    while (copiers.size() < at_once) copiers.push_back(copy_ranges(calls, moving, next));
    for (Result<>& copied : co_await results_of(context_.runtime, std::move(copiers)))
      co_await std::move(copied);
    co_return co_await take_unrepaired(calls, moving).attempt();
  }

  /// Several of these share `next`.
  Async<> copy_ranges(StepCalls& calls, MovingTable& moving, std::size_t& next) {
    Pace pace(context_.runtime, kRestInMove);
    Result<> outcome;
    while (next < moving.ranges.size()) {
      MovingRange& range = moving.ranges[next++];
      if (!range.is_gained) continue;
      const auto on_reached = [&](ring::Token token) { count_copied(moving, range, token); };
      Result<> copied =
          co_await copy_range(calls, cleanup_, {range.tokens, range.sources, on_reached}, pace).attempt();
      on_reached(copied ? range.tokens.last : range.tokens.first);
      if (!copied) outcome = std::move(copied);
    }
    co_return outcome;
  }

  /// Tokens are uniform, so they tell how many of the bytes have come.
  void count_copied(const MovingTable& moving, MovingRange& range, ring::Token reached) {
    const double copied = share_of_ring({range.tokens.first, reached});
    progress_.share +=
        (copied - std::exchange(range.copied, copied)) * moving.bytes / std::max(total_bytes_, 1.0);
    const Duration now = context_.runtime.now();
    const std::optional<std::chrono::seconds> left = progress_.time_left(now);
    if (now - logged_at_ < kLogInterval || !left) return;
    logged_at_ = now;
    log::info("Copied {:.0f} of about {:.0f} MB, with about {} s left",
              progress_.share * total_bytes_ / kBytesInMegabyte, total_bytes_ / kBytesInMegabyte,
              left->count());
  }

  static Async<wire::Spans> ask_for_spans(StepCalls& calls, Bytes source) {
    wire::SpanQuery query;
    query.set_generation(calls.generation);
    co_return co_await calls.call<wire::Spans>(std::move(source), wire::UNREPAIRED, query).attempt();
  }

  Async<> take_unrepaired(StepCalls& calls, const MovingTable& moving) {
    std::map<Bytes, std::vector<model::TokenRange>> by_source;
    for (const MovingRange& range : moving.ranges) {
      for (const Bytes& source : range.sources) {
        if (!context_.view->has_removed(source) && !includes(context_.view->state.excused(), source))
          append_range(by_source[source], range.tokens);
      }
    }
    // All are asked first, so that little is done again while one is down.
    std::map<Bytes, wire::Spans> spans;
    for (const auto& [source, ranges] : by_source) spans[source] = co_await ask_for_spans(calls, source);
    for (const auto& [source, ranges] : by_source) {
      for (const model::TokenRange& tokens : ranges) {
        co_await calls.persist(source, [&](const View& view, const Member& member) {
          return pull_acceptors(context_, view, member, replica::keys_between(calls.generation, tokens));
        });
      }
    }
    Pace pace(context_.runtime, kRestInMove);
    for (const MovingRange& range : moving.ranges) co_await take_unrepaired_of(range, spans, calls, pace);
    co_return {};
  }

  static Async<> take_unrepaired_of(const MovingRange& range, const std::map<Bytes, wire::Spans>& spans,
                                    StepCalls& calls, Pace& pace) {
    std::vector<Bytes> holders;
    Timestamp since = std::numeric_limits<Timestamp>::max();
    for (const auto& [source, its_spans] : spans) {
      const std::optional<Timestamp> its = unrepaired_since(its_spans, range.tokens);
      if (!its || std::ranges::count(range.sources, source) == 0) continue;
      holders.push_back(source);
      since = std::min(since, *its);
    }
    Comparison comparison(calls, Comparison::Role::kTaker, std::move(holders), pace);
    co_return co_await comparison.run(range.tokens, since).attempt();
  }

  Context& context_;
  Cleanup& cleanup_;
  const View& step_;
  StepProgress& progress_;
  std::list<MovingTable> pending_;
  double total_bytes_ = 0;
  Duration logged_at_ = context_.runtime.now();
};

}  // namespace

Async<> stream_ranges(Context& context, Cleanup& cleanup, ViewPtr step, StepProgress& progress) {
  Streaming streaming(context, cleanup, *step, progress);
  co_return co_await streaming.run().attempt();
}

}  // namespace sibila::cluster

#include "cluster/heal/driver.h"

#include "base/log.h"
#include "base/text.h"
#include "cluster/control/held_ranges.h"
#include "cluster/control/transitions.h"

namespace sibila::cluster {
namespace {

constexpr Duration kShortestPause = 4ms;
constexpr Duration kLongestPause = 100ms;
/// How soon a round that left a member out is followed by another, once all are up.
constexpr std::chrono::seconds kCatchUpInterval(60);
/// Between rounds that take longer than their interval: a quarter of that, up to this.
constexpr Duration kLongestRest = 60s;

class Driver {
 public:
  Driver(Context& context, Log& log) : context_(context), log_(log) {}

  Async<> run() {
    for (Duration pause = kShortestPause;; pause = std::min(pause * 3 / 2, kLongestPause)) {
      co_await context_.runtime.sleep(pause);
      const ViewPtr view = context_.view;
      if (view->epoch() != seen_epoch_) {
        if (view->state.step_epoch() > seen_epoch_) step_began_at_ = context_.runtime.now();
        seen_epoch_ = view->epoch();
        needs_movement_ = needs_movement(*view);
        if (view->target) concerned_ = concerned_by_movement(*view);
        pause = kShortestPause;
      }
      const Members up = context_.liveness.up_among(view->voters());
      if (up.empty() || up.front()->id() != context_.self || up.size() <= view->voters().size() / 2) continue;
      co_await act(view).attempt();
      if (context_.view != view) pause = kShortestPause;
    }
  }

 private:
  Async<> act(ViewPtr view) {
    if (needs_movement_) {
      co_return co_await log_
          .propose(
              [](Log::Draft& draft) -> Result<bool> {
                if (!needs_movement(draft.view)) return false;
                start_movement(draft.state, *draft.view.schema);
                return true;
              },
              false)
          .attempt();
    }
    if (view->state.step() == wire::IDLE) co_return co_await leave_idle(*view).attempt();
    if (const Member* overdue = find_overdue(*view))
      co_return co_await go_on_without(*view, *overdue).attempt();
    if (!co_await have_all_finished(*view)) co_return {};
    co_await change_step(
        *view, [outcome = outcome_](Log::Draft& draft) { finish_step(draft.state, draft.view, outcome); });
    if (view->state.step() == wire::REPAIR) warn_of_the_absent();
    co_return {};
  }

  Async<> leave_idle(const View& view) {
    const auto is_back = [&](const Member* member) {
      return includes(view.state.excused(), member->id()) && context_.liveness.is_up(*member);
    };
    const Seconds now = context_.horizons().expired;
    if (std::ranges::any_of(view.active(), is_back)) {
      co_await change_step(view, [](Log::Draft& draft) { start_movement(draft.state, *draft.view.schema); });
    } else if (now > 0 && is_round_due(view, now)) {
      co_await change_step(view, [now](Log::Draft& draft) { start_round(draft.state, now); });
    }
    co_return {};
  }

  /// Unless the step has ended meanwhile, or must.
  Async<> change_step(const View& view, std::function<void(Log::Draft&)> change) {
    co_return co_await log_
        .propose(
            [&](Log::Draft& draft) -> Result<bool> {
              if (draft.view.state.step_epoch() != view.state.step_epoch() || needs_movement(draft.view))
                return false;
              change(draft);
              return true;
            },
            false)
        .attempt();
  }

  /// A member for which a join has waited long enough. Null if there is none.
  const Member* find_overdue(const View& view) const {
    if (!view.target) return nullptr;
    for (const Member* member : view.active()) {
      if (context_.liveness.is_up(*member) || !concerned_.contains(member->id())) continue;
      const auto peer = context_.liveness.peers.find(member->id());
      const Duration up_at = peer != context_.liveness.peers.end() ? peer->second.pinged_at : Duration();
      if (context_.runtime.now() - std::max(up_at, started_at_) >= context_.settings.join_patience &&
          can_excuse(view, *member))
        return member;
    }
    return nullptr;
  }

  Async<> go_on_without(const View& view, const Member& member) {
    co_await change_step(view, [&](Log::Draft& draft) { excuse(draft.state, member.id()); });
    if (!includes(context_.view->state.excused(), member.id())) co_return {};
    log::warning(
        "The join goes on without node {}, which is down. The ranges that it is to give up will move once it "
        "has returned or been removed",
        member.endpoint());
    co_return {};
  }

  bool is_round_due(const View& view, Seconds now) const {
    const wire::Round& last = view.state.round();
    const bool can_be_whole = context_.liveness.up_among(view.active()).size() == view.active().size();
    const std::chrono::seconds interval = context_.settings.repair_interval;
    const bool has_rested =
        context_.runtime.now() - step_began_at_ >= std::min(Duration(interval) / 4, kLongestRest);
    return view.state.wants_repair() ||
           (context_.settings.heals && has_rested &&
            now - last.started_at() >=
                (is_partial(last) && can_be_whole ? std::min(interval, kCatchUpInterval) : interval).count());
  }

  bool has_majority_up(const Members& voters) const {
    return context_.liveness.up_among(voters).size() > voters.size() / 2;
  }

  /// A round goes on without those that are down. A movement waits for them if it concerns them, or if the
  /// voters that it leaves would have no majority.
  Async<bool> have_all_finished(const View& view) {
    if (std::exchange(step_epoch_, view.state.step_epoch()) != view.state.step_epoch()) {
      finished_.clear();
      outcome_ = {};
    }
    Members asked;
    std::vector<Async<wire::Progress>> calls;
    bool have_all = view.state.step() != wire::SWITCH || has_majority_up(view.target->members());
    for (const Member* member : view.active()) {
      // One that joins later has no part in this step.
      if (finished_.contains(member->id()) ||
          (!includes(view.layout.members(), member->id()) &&
           !(view.target && includes(view.target->members(), member->id()))))
        continue;
      if (context_.liveness.is_up(*member)) {
        asked.push_back(member);
        calls.push_back(
            context_.messenger.call<wire::Progress>({view, *member}, wire::PROGRESS, wire::Nothing()));
      } else if (view.target) {
        have_all = have_all && !concerned_.contains(member->id());
      } else if (outcome_.absent.insert(member->id()).second &&
                 !includes(view.state.round().absent(), member->id())) {
        log::warning("This round of repair is partial. Node {} is down", member->endpoint());
      }
    }
    const std::vector<Result<wire::Progress>> reports =
        co_await results_of(context_.runtime, std::move(calls));
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const bool is_done = reports[i] && reports[i]->step_epoch() == step_epoch_ && reports[i]->is_done();
      if (is_done) finished_.insert(asked[i]->id());
      if (is_done && reports[i]->has_failed()) outcome_.has_failed = true;
      have_all = have_all && is_done;
    }
    co_return have_all;
  }

  void warn_of_the_absent() const {
    std::uint64_t held = 0;
    for (const auto& [id, peer] : context_.liveness.peers) held += peer.last_ping.dead_bytes();
    for (const Member* member : context_.view->active()) {
      if (context_.liveness.is_up(*member)) continue;
      log::warning(
          "Node {0} is down, so deletions cannot be purged in its ranges. All deletions hold {1} bytes. "
          "Start "
          "it, or run `sibila removenode {0}`",
          member->endpoint(), held);
    }
  }

  Context& context_;
  Log& log_;
  const Duration started_at_ = context_.runtime.now();
  std::uint64_t seen_epoch_ = 0;
  bool needs_movement_ = false;
  std::set<Bytes> concerned_;
  Duration step_began_at_{};

  std::uint64_t step_epoch_ = 0;
  std::set<Bytes> finished_;
  StepOutcome outcome_;
};

}  // namespace

Async<> drive_steps(Context& context, Log& log) {
  Driver driver(context, log);
  co_return co_await driver.run().attempt();
}

}  // namespace sibila::cluster

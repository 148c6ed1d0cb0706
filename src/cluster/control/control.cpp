#include "cluster/control/control.h"

#include "cluster/control/feature_level.h"
#include "cluster/control/transitions.h"
#include "cluster/control/vouching.h"
#include "cluster/heal/driver.h"
#include "cluster/heal/mending.h"
#include "cluster/range_horizons.h"
#include "cluster/receipts.h"
#include "cluster/traces.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

/// How long a node that starts waits for the others to see it up, before it serves without them. One
/// that is only slow gets longer than one that cannot be reached, or a rolling restart would outrun it.
constexpr Duration kGreetingTime = 400ms;
constexpr Duration kGreetingTimeForSlow = 4s;

Failure removed() {
  return fail(ErrorCode::kConfiguration,
              "This node has been removed from its cluster. To join again, start it with an empty folder");
}

}  // namespace

Control::Control(Common& common, Host& host, std::uint64_t seed, Listener listener)
    : context(common, host, seed), listener_(std::move(listener)) {
  serve_traces(context, listener_.own_traces);
  serve_receipts(context, listener_.on_receipts);
  context.messenger.serve<wire::Probe>(wire::PING, Messenger::Guard::kMember,
                                       [this](wire::Probe probe) { return answer_ping(std::move(probe)); });
  context.messenger.on_reply = [this](const wire::Envelope& reply) { note_reply(reply); };
  context.messenger.on_old_copy = [this] { end_as_unfit(old_copy()); };

  claims.on_displaced = [this](const Failure& reason) { end_as_unfit(reason); };
  pinger.on_change = [this] { publish(); };
  log.check = [this](const wire::State& next) { return check_fit_for(next); };
  log.on_view = [this](ViewPtr view) { adopt(std::move(view)); };
  membership.on_founding = [this] { listener_.on_founding(); };
}

void Control::halt_as_old_copy() {
  is_halted_ = true;
  context.host.post([this] { end_as_unfit(old_copy()); });
}

Result<> Control::start() {
  TRY(hints.load());
  store::Snapshot snapshot = context.replica.snapshot();
  TRY(context.common.load(snapshot));
  const Settings& settings = context.settings;
  if (ViewPtr stored = TRY(log.load(snapshot))) {
    const Member* self = stored->find(context.self);
    if (self == nullptr || self->status() == Member::LEFT || self->status() == Member::GONE)
      return fail(ErrorCode::kConfiguration, "This node has left its cluster. Start it with an empty folder");
    if (stored->state.name() != settings.cluster_name || self->data_centre() != settings.data_centre ||
        self->rack() != settings.rack) {
      return fail(ErrorCode::kConfiguration,
                  "This node's place cannot change: start it with --cluster-name '{}' --dc {} --rack {}",
                  stored->state.name(), self->data_centre(), self->rack());
    }
    TRY(check_feature_level(stored->state, settings.highest_feature_level));
    context.common.lineage.set_quarantined(settings.is_folder_copied);
    adopt(std::move(stored));
    context.runtime.spawn(await_vouching(context), [this](const Result<>&) { leave_quarantine(); });
  } else if (!settings.seeds.empty()) {
    context.runtime.spawn(membership.enter_cluster(), [this](Result<> entered) {
      if (!entered) end(std::move(entered));
    });
  } else if (settings.is_seed) {
    context.runtime.spawn(claims.await_none(), [this](const Result<>& unclaimed) {
      if (unclaimed && !has_ended_) listener_.on_ready();
    });
  }
  if (!settings.advertised_name.empty()) context.runtime.spawn(addresses_.follow_own_name());
  return {};
}

Async<wire::Ping> Control::answer_ping(wire::Probe probe) {
  const Member* sender = context.view->find(probe.id());
  if (sender != nullptr && probe.is_stopping()) pinger.note_stopping(*sender);
  wire::Ping ping;
  ping.set_sees_asker_up(sender != nullptr && context.liveness.is_up(*sender));
  if (sender != nullptr && !ping.sees_asker_up() && !probe.is_stopping())
    pinger.ping_once_more(*sender, probe.endpoint().empty() ? sender->endpoint() : probe.endpoint());
  pinger.add_sightings(ping);
  ping.set_is_quarantined(context.common.lineage.is_quarantined());
  ping.set_time(context.clock.now());
  const replica::Replica::Size size = context.replica.size();
  ping.set_live_bytes(size.live_bytes);
  ping.set_dead_bytes(size.dead_bytes);
  ping.set_refuses_writes(!context.replica.check_room());
  ping.set_hint_bytes(hints.bytes());
  ping.set_has_hints_for_asker(hints.has_any_for(probe.id()));
  ping.set_is_stopping(pinger.is_stopping());
  ping.set_highest_feature_level(context.settings.highest_feature_level);
  steps_.describe_progress(ping);
  co_return ping;
}

void Control::note_reply(const wire::Envelope& reply) {
  pinger.note_reply(reply);
  if (reply.epoch() <= context.view->epoch()) return;
  if (reply.has_error_code() && reply.error_code() == static_cast<int>(kRemoved)) return end(removed());
  if (!catching_up_from_.insert(reply.from()).second) return;
  context.runtime.spawn(context.messenger.catch_up(reply),
                        [this, id = reply.from()](const Result<>&) { catching_up_from_.erase(id); });
}

Failure Control::old_copy() const {
  return fail(ErrorCode::kConfiguration,
              "This folder is an old copy: it lacks writes that the node acknowledged, and could bring "
              "deleted data back. Start the node with --seeds and --replace {}",
              types::format_uuid(context.self));
}

Result<> Control::check_fit_for(const wire::State& next) {
  if (Result<> spoken = check_feature_level(next, context.settings.highest_feature_level); !spoken) {
    end(spoken);
    return spoken;
  }
  // A folder from before a round in which its member took part is an old copy.
  if (!context.view || context.view->epoch() >= last_epoch_with(next, context.self)) return {};
  end_as_unfit(old_copy());
  return old_copy();
}

void Control::adopt(ViewPtr view) {
  const ViewPtr before = context.view;
  if (view->find(context.self) == nullptr || view->has_removed(context.self)) return end(removed());
  context.view = std::move(view);
  if (before) forget_recorded_moves(*before);
  context.messenger.forget_removed();
  context.replica.set_range_horizons(
      std::bind_front(range_horizons_of, context.view->state.range_horizons()));
  publish();
  const View& now = *context.view;
  if (now.find(context.self)->status() == Member::LEFT) return end({});
  const bool is_quarantined = context.common.lineage.is_quarantined();
  if (!before) {
    context.runtime.spawn(pinger.run());
    context.runtime.spawn(addresses_.seek_members());
    if (!is_quarantined) take_up_duties();
    return;
  }
  if (!is_quarantined) steps_.follow_view();
  for (const Member* member : now.active()) {
    const Member* known = before->find(member->id());
    // Drivers ask any node whether all have the new schema.
    if (known == nullptr || known->endpoint() != member->endpoint() ||
        now.state.schema_epoch() > before->epoch())
      pinger.ping(*member);
  }
}

void Control::forget_recorded_moves(const View& before) {
  for (const Member& old : before.state.members()) {
    const Member* member = context.view->find(old.id());
    if (member == nullptr || member->endpoint() != old.endpoint())
      context.messenger.directory.forget(old.id());
  }
}

void Control::take_up_duties() {
  listener_.on_trusted();
  steps_.follow_view();
  Runtime& runtime = context.runtime;
  for (Context* loop : context.common.loops)
    loop->runtime.host.post([loop] { loop->runtime.spawn(loop->keep_marks()); });
  runtime.spawn(hints.run());
  runtime.spawn(data.batches.run());
  runtime.spawn(drive_steps(context, log));
  if (context.settings.heals) runtime.spawn(scrub_and_mend(context, log));
  runtime.spawn(addresses_.announce_endpoint());
  runtime.spawn(become_ready());
}

void Control::leave_quarantine() {
  Lineage& lineage = context.common.lineage;
  if (!lineage.is_quarantined() || has_ended_) return;
  lineage.set_quarantined(false);
  take_up_duties();
}

Async<> Control::become_ready() {
  while (context.view->find(context.self)->status() == Member::JOINING) co_await context.runtime.sleep(10ms);
  for (const Duration start = context.runtime.now();;) {
    const Duration waited = context.runtime.now() - start;
    Members strangers = context.view->voters();
    erase_if(strangers, [&](const Member* member) {
      if (waited >= (pinger.has_been_away(*member) ? kGreetingTime : kGreetingTimeForSlow)) return true;
      const auto peer = context.liveness.peers.find(member->id());
      return peer != context.liveness.peers.end() && peer->second.last_ping.sees_asker_up();
    });
    if (strangers.empty()) break;
    for (const Member* member : strangers) pinger.ping(*member);
    co_await context.runtime.sleep(20ms);
  }
  // A role may have been dropped while this node was away.
  while (!catching_up_from_.empty()) co_await context.runtime.sleep(10ms);
  if (!has_ended_) listener_.on_ready();
  co_return {};
}

void Control::publish() {
  context.replica.set_horizons(context.horizons());
  const auto next =
      std::make_shared<const Status>(context.view, context.liveness.peers, context.messenger.directory);
  const StatusPtr before = context.common.status();
  context.common.publish(next);
  for (Context* loop : context.common.loops) {
    if (!loop->is_control()) loop->host.post([loop] { loop->follow_control(); });
  }
  listener_.on_status(before, next);
}

void Control::end(Result<> outcome) {
  if (!outcome) is_halted_ = true;
  if (!std::exchange(has_ended_, true)) listener_.on_end(std::move(outcome));
}

void Control::end_as_unfit(const Failure& reason) {
  if (!has_ended_) listener_.on_unfit(reason.error());
  end(reason);
}

}  // namespace sibila::cluster

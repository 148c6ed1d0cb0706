#include "cluster/cluster.h"

#include <atomic>

#include "cluster/control/addresses.h"
#include "cluster/control/membership.h"
#include "cluster/control/vouching.h"
#include "cluster/data/coordinator.h"
#include "cluster/data/paxos/acceptor.h"
#include "cluster/data/service.h"
#include "cluster/heal/driver.h"
#include "cluster/heal/pull.h"
#include "cluster/heal/steps.h"
#include "cluster/traces.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

/// How long a node that starts waits for the others to see it up, before it serves without them.
constexpr Duration kGreetingTime = 400ms;

class Parts final : public Cluster {
 public:
  Parts(Settings settings, Host& host, replica::Replica& replica, Clock& clock, Random& random,
        Listener listener)
      : context_(std::move(settings), host, replica, clock, random), listener_(std::move(listener)) {
    serve_data(context_);
    serve_traces(context_, listener_.own_traces);
    serve_paxos(context_);
    serve_comparisons(context_);
    context_.messenger.serve<wire::Probe>(wire::PING, Messenger::Guard::kMember, [this](wire::Probe probe) {
      return answer_ping(std::move(probe));
    });
    context_.messenger.on_reply = [this](const wire::Envelope& reply) { note_reply(reply); };
    context_.messenger.on_old_copy = [this] { end_as_unfit(old_copy()); };
    context_.messenger.on_urgent_mark = [this] { context_.runtime.spawn(context_.store_others_marks()); };
    claims_.on_displaced = [this](const Failure& reason) { end_as_unfit(reason); };
    context_.liveness.on_change = [this] { publish(); };
    log_.check = [this](const wire::State& next) { return check_not_restored(next); };
    log_.on_view = [this](ViewPtr view) { adopt(std::move(view)); };
    membership_.on_founding = [this] { listener_.on_founding(); };
  }

  ~Parts() override { context_.runtime.stop(); }

  Result<> start() {
    TRY(hints_.load());
    store::Snapshot snapshot = context_.replica.snapshot();
    TRY(context_.messenger.lineage.load(snapshot));
    const Settings& settings = context_.settings;
    if (ViewPtr stored = TRY(log_.load(snapshot))) {
      const Member* self = stored->find(context_.self);
      if (self == nullptr || self->status() == Member::LEFT || self->status() == Member::GONE)
        return fail(ErrorCode::kConfiguration,
                    "This node has left its cluster. Start it with an empty folder");
      if (stored->state.name() != settings.cluster_name || self->data_centre() != settings.data_centre ||
          self->rack() != settings.rack) {
        return fail(ErrorCode::kConfiguration,
                    "This node's place cannot change: start it with --cluster-name '{}' --dc {} --rack {}",
                    stored->state.name(), self->data_centre(), self->rack());
      }
      context_.messenger.lineage.set_quarantined(settings.is_folder_copied);
      adopt(std::move(stored));
      context_.runtime.spawn(await_vouching(context_), [this](const Result<>&) { leave_quarantine(); });
    } else if (!settings.seeds.empty()) {
      context_.runtime.spawn(membership_.enter_cluster(), [this](Result<> entered) {
        if (!entered) end(std::move(entered));
      });
    } else if (settings.is_seed) {
      context_.runtime.spawn(claims_.await_none(), [this](const Result<>& unclaimed) {
        if (unclaimed && !has_ended_) listener_.on_ready();
      });
    }
    if (!settings.advertised_name.empty()) context_.runtime.spawn(addresses_.follow_own_name());
    return {};
  }

  void receive(BytesView message) override {
    if (!is_halted_) context_.messenger.receive(message);
  }

  void note_unreachable(const std::string& endpoint) override {
    if (context_.view) context_.liveness.note_unreachable(endpoint);
    context_.messenger.give_up_on(endpoint);
  }

  StatusPtr status() const override { return status_.load(); }
  schema::SchemaPtr schema() const override {
    const StatusPtr known = status();
    return known ? known->view->schema : context_.replica.schema();
  }

  void change_schema(model::SchemaEdit edit, Completion<> done) override {
    const auto shared = std::make_shared<model::SchemaEdit>(std::move(edit));
    run(std::move(done), [this, shared] {
      return log_.propose(
          [shared](Log::Draft& draft) -> Result<bool> {
            draft.schema = TRY((*shared)(*draft.view.schema));
            return draft.schema.has_value();
          },
          true);
    });
  }

  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override {
    run(std::move(done), [this, &read, &sink] { return coordinator_.read(read, sink); });
  }

  void write(std::vector<model::Mutation> mutations, model::WriteOptions options,
             Completion<> done) override {
    run(std::move(done), [this, all = std::move(mutations), options]() mutable {
      return coordinator_.write(std::move(all), options);
    });
  }

  void update(model::Update update, Completion<> done) override {
    run(std::move(done),
        [this, work = std::move(update)]() mutable { return coordinator_.update(std::move(work)); });
  }

  void merge(replica::Patch patch, Completion<> done) override {
    run(std::move(done),
        [this, all = std::move(patch)]() mutable { return coordinator_.merge(std::move(all)); });
  }

  void find_traces(wire::TraceIds wanted, Completion<wire::Traces> done) override {
    run(std::move(done), [this, ids = std::move(wanted)] { return gather_traces(context_, ids); });
  }

  void repair(Completion<> done) override {
    run(std::move(done), [this] {
      return log_.propose(
          [](Log::Draft& draft) -> Result<bool> { return draft.state.set_wants_repair(true), true; }, true);
    });
  }

  void decommission(bool is_forced, Completion<> done) override {
    run(std::move(done), [this, is_forced] { return membership_.decommission(is_forced); });
  }

  void remove(std::string member, bool is_forced, Completion<> done) override {
    run(std::move(done),
        [this, name = std::move(member), is_forced] { return membership_.remove(name, is_forced); });
  }

 private:
  template <typename Done, typename Make>
  void run(Done done, Make make) {
    context_.runtime.host.post([this, start = std::move(make), answer = std::move(done)]() mutable {
      if (is_halted_) return answer(fail(ErrorCode::kBootstrapping, "This node is no longer a member"));
      // Only while a node that served alone is founding its cluster.
      if (!context_.view) return run(std::move(answer), std::move(start));
      context_.runtime.spawn(start(), std::move(answer));
    });
  }

  Async<wire::Ping> answer_ping(wire::Probe probe) {
    const Member* sender = context_.view->find(probe.id());
    wire::Ping ping;
    ping.set_sees_asker_up(sender != nullptr && context_.liveness.is_up(*sender));
    if (sender != nullptr && !ping.sees_asker_up())
      context_.liveness.ping_once_more(*sender,
                                       probe.endpoint().empty() ? sender->endpoint() : probe.endpoint());
    context_.liveness.add_sightings(ping);
    ping.set_is_quarantined(context_.messenger.lineage.is_quarantined());
    ping.set_time(context_.clock.now());
    const replica::Replica::Size size = context_.replica.size();
    ping.set_live_bytes(size.live_bytes);
    ping.set_dead_bytes(size.dead_bytes);
    ping.set_refuses_writes(!context_.replica.check_room());
    ping.set_hint_bytes(hints_.bytes());
    ping.set_step_percent(steps_.percent_done());
    co_return ping;
  }

  void note_reply(const wire::Envelope& reply) {
    context_.liveness.note_reply(reply);
    if (reply.epoch() <= context_.view->epoch()) return;
    if (reply.has_error_code() && reply.error_code() == static_cast<int>(kRemoved)) return end(removed());
    if (!catching_up_from_.insert(reply.from()).second) return;
    context_.runtime.spawn(context_.messenger.catch_up(reply),
                           [this, id = reply.from()](const Result<>&) { catching_up_from_.erase(id); });
  }

  static Failure removed() {
    return fail(ErrorCode::kConfiguration,
                "This node has been removed from its cluster. To join again, start it with an empty folder");
  }

  Failure old_copy() const {
    return fail(ErrorCode::kConfiguration,
                "This folder is an old copy: it lacks writes that the node acknowledged, and could bring "
                "deleted data back. Start the node with --seeds and --replace {}",
                types::format_uuid(context_.self));
  }

  /// Every member took part in the last whole round, so a folder from before it is an old copy.
  Result<> check_not_restored(const wire::State& next) {
    const ViewPtr& view = context_.view;
    if (!view || view->epoch() >= next.whole_round().epoch()) return {};
    end_as_unfit(old_copy());
    return old_copy();
  }

  void adopt(ViewPtr view) {
    const ViewPtr before = context_.view;
    if (view->find(context_.self) == nullptr || view->has_removed(context_.self)) return end(removed());
    context_.view = std::move(view);
    if (before) forget_recorded_moves(*before);
    publish();
    const View& now = *context_.view;
    if (now.find(context_.self)->status() == Member::LEFT) return end({});
    const bool is_quarantined = context_.messenger.lineage.is_quarantined();
    if (!before) {
      context_.runtime.spawn(context_.liveness.run());
      context_.runtime.spawn(addresses_.seek_members());
      if (!is_quarantined) take_up_duties();
      return;
    }
    if (!is_quarantined) steps_.follow_view();
    for (const Member* member : now.active()) {
      const Member* known = before->find(member->id());
      // Drivers ask any node whether all have the new schema.
      if (known == nullptr || known->endpoint() != member->endpoint() ||
          now.state.schema_epoch() > before->epoch())
        context_.liveness.ping(*member);
    }
  }

  /// What the state has newly recorded of a member outranks where this node saw it earlier.
  void forget_recorded_moves(const View& before) {
    for (const Member& old : before.state.members()) {
      const Member* member = context_.view->find(old.id());
      if (member == nullptr || member->endpoint() != old.endpoint())
        context_.messenger.directory.forget(old.id());
    }
  }

  /// In quarantine a node only pings and follows the state. This starts all the rest.
  void take_up_duties() {
    listener_.on_trusted();
    steps_.follow_view();
    Runtime& runtime = context_.runtime;
    runtime.spawn(context_.keep_marks());
    runtime.spawn(hints_.run());
    runtime.spawn(batches_.run());
    runtime.spawn(drive_steps(context_, log_));
    runtime.spawn(addresses_.announce_endpoint());
    runtime.spawn(become_ready());
  }

  void leave_quarantine() {
    Lineage& lineage = context_.messenger.lineage;
    if (!lineage.is_quarantined() || has_ended_) return;
    lineage.set_quarantined(false);
    take_up_duties();
  }

  Async<> become_ready() {
    while (context_.view->find(context_.self)->status() == Member::JOINING)
      co_await context_.runtime.sleep(10ms);
    for (const Duration deadline = context_.runtime.now() + kGreetingTime;
         context_.runtime.now() < deadline;) {
      Members strangers = context_.view->voters();
      erase_if(strangers, [this](const Member* member) {
        const auto peer = context_.liveness.peers().find(member->id());
        return peer != context_.liveness.peers().end() && peer->second.last_ping.sees_asker_up();
      });
      if (strangers.empty()) break;
      for (const Member* member : strangers) context_.liveness.ping(*member);
      co_await context_.runtime.sleep(20ms);
    }
    // A role may have been dropped while this node was away.
    while (!catching_up_from_.empty()) co_await context_.runtime.sleep(10ms);
    if (!has_ended_) listener_.on_ready();
    co_return {};
  }

  void publish() {
    context_.replica.set_horizons(context_.horizons());
    const auto next = std::make_shared<const Status>(context_.view, context_.liveness.peers(),
                                                     context_.messenger.directory);
    listener_.on_status(status_.exchange(next), next);
  }

  /// A node that has left in good order still coordinates, for its last clients.
  void end(Result<> outcome) {
    is_halted_ = is_halted_ || !outcome;
    if (!std::exchange(has_ended_, true)) listener_.on_end(std::move(outcome));
  }

  void end_as_unfit(const Failure& reason) {
    if (!has_ended_) listener_.on_unfit(reason.error());
    end(reason);
  }

  Context context_;
  Listener listener_;
  Log log_{context_};
  Claims claims_{context_};
  Membership membership_{context_, log_, claims_};
  Addresses addresses_{context_, log_};
  Hints hints_{context_};
  Writes writes_{context_, hints_};
  BatchLog batches_{context_, writes_};
  Proposer paxos_{context_, writes_};
  Coordinator coordinator_{context_, writes_, batches_, paxos_};
  Steps steps_{context_, hints_, batches_, paxos_};
  std::atomic<StatusPtr> status_;
  std::set<Bytes> catching_up_from_;
  bool has_ended_ = false;
  bool is_halted_ = false;
};

}  // namespace

bool Status::is_up(const Member& member) const {
  const auto peer = peers.find(member.id());
  return peer != peers.end() && peer->second.is_up && member.status() != Member::GONE;
}

bool Status::is_stranded(const Bytes& self) const {
  const Members members = view->active();
  return directory.sightings().contains(self) && members.size() > 1 &&
         std::ranges::none_of(members,
                              [&](const Member* member) { return member->id() != self && is_up(*member); });
}

Result<std::unique_ptr<Cluster>> Cluster::open(Settings settings, Host& host, replica::Replica& replica,
                                               Clock& clock, Random& random, Listener listener) {
  auto parts =
      std::make_unique<Parts>(std::move(settings), host, replica, clock, random, std::move(listener));
  TRY(parts->start());
  return parts;
}

}  // namespace sibila::cluster

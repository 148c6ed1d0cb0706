#include "cluster/cluster.h"

#include <atomic>

#include "cluster/control/addresses.h"
#include "cluster/control/feature_level.h"
#include "cluster/control/membership.h"
#include "cluster/control/transitions.h"
#include "cluster/control/vouching.h"
#include "cluster/data/data_path.h"
#include "cluster/heal/driver.h"
#include "cluster/heal/mending.h"
#include "cluster/heal/steps.h"
#include "cluster/range_horizons.h"
#include "cluster/receipts.h"
#include "cluster/traces.h"
#include "model/mutation_copy.h"
#include "types/uuid.h"

namespace sibila::cluster {
namespace {

/// How long a node that starts waits for the others to see it up, before it serves without them. One
/// that is only slow gets longer than one that cannot be reached, or a rolling restart would outrun it.
constexpr Duration kGreetingTime = 400ms;
constexpr Duration kGreetingTimeForSlow = 4s;

class Parts final : public Cluster {
 public:
  Parts(Settings settings, std::span<Host* const> hosts, replica::Replica& replica, Clock& clock,
        Random& random, Listener listener)
      : common_(std::move(settings), replica, clock, random),
        context_(common_, *hosts[kControl], random.next()),
        listener_(std::move(listener)) {
    for (Host* host : hosts.subspan(1)) add_loop(*host, random.next());
    serve_traces(context_, listener_.own_traces);
    serve_receipts(context_, listener_.on_receipts);
    context_.messenger.serve<wire::Probe>(wire::PING, Messenger::Guard::kMember, [this](wire::Probe probe) {
      return answer_ping(std::move(probe));
    });
    context_.messenger.on_reply = [this](const wire::Envelope& reply) { note_reply(reply); };
    context_.messenger.on_old_copy = [this] { end_as_unfit(old_copy()); };

    claims_.on_displaced = [this](const Failure& reason) { end_as_unfit(reason); };
    pinger_.on_change = [this] { publish(); };
    log_.check = [this](const wire::State& next) { return check_fit_for(next); };
    log_.on_view = [this](ViewPtr view) { adopt(std::move(view)); };
    membership_.on_founding = [this] { listener_.on_founding(); };
  }

  ~Parts() override {
    for (Context* loop : common_.loops) loop->runtime.stop();
  }

  Result<> start() {
    TRY(hints_.load());
    store::Snapshot snapshot = context_.replica.snapshot();
    TRY(common_.load(snapshot));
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
      TRY(check_feature_level(stored->state, settings.highest_feature_level));
      common_.lineage.set_quarantined(settings.is_folder_copied);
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

  void receive(std::size_t loop, BytesView message, LinkId link) override {
    Context& context = *common_.loops[loop];
    // Without a view it would refuse the first requests that a new member gets.
    if (!context.view) context.follow_control();
    if (!is_halted_) context.messenger.receive(message, link);
  }

  void note_unreachable(std::size_t loop, const std::string& endpoint) override {
    // Another loop's link may have lain idle since before the node's last start, so only control's counts.
    if (loop == kControl && context_.view) pinger_.note_unreachable(endpoint);
    common_.loops[loop]->messenger.give_up_on(endpoint);
  }

  StatusPtr status() const override { return common_.status(); }

  Timestamp sane_time() const override {
    if (const Loop* loop = current_loop()) return loop->context.liveness.sane_time();
    return context_.host.is_current() ? context_.liveness.sane_time() : common_.clock.now();
  }

  schema::SchemaPtr schema() const override {
    if (Loop* loop = current_loop()) {
      loop->context.follow_control();
      if (loop->context.view) return loop->context.view->schema;
    }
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
    coordinate(std::move(done),
               [&read, &sink](Coordinator& coordinator) { return coordinator.read(read, sink); });
  }

  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override {
    // A loop that has a view starts at once, while the mutations still last.
    if (const Loop* own = current_loop(); own != nullptr && own->context.view) {
      return coordinate(std::move(done),
                        [&](Coordinator& coordinator) { return coordinator.write(mutations, options); });
    }
    coordinate(std::move(done), [copy = model::MutationsCopy(mutations), options](Coordinator& coordinator) {
      return coordinator.write(copy.view(), options);
    });
  }

  void update(model::Update& update, Completion<> done) override {
    coordinate(std::move(done), [&update](Coordinator& coordinator) { return coordinator.update(update); });
  }

  void merge(replica::Patch patch, Completion<> done) override {
    coordinate(std::move(done), [all = std::move(patch)](Coordinator& coordinator) mutable {
      return coordinator.merge(std::move(all));
    });
  }

  void send_receipts(std::vector<Receipt> receipts) override {
    context_.host.post([this, all = std::move(receipts)] {
      if (context_.view && !is_halted_) cluster::send_receipts(context_, all);
    });
  }

  void read_changes(ChangeRequest request, Completion<ChangePage> done) override {
    const auto page = std::make_shared<ChangePage>();
    auto give_page = [page, answer = std::move(done)](Result<> outcome) mutable {
      answer(outcome ? Result<ChangePage>(std::move(*page)) : Failure(std::move(outcome).error()));
    };
    coordinate(std::move(give_page), [page, wanted = std::move(request)](Coordinator& coordinator) {
      return coordinator.read_changes(wanted, *page);
    });
  }

  void find_traces(wire::TraceIds wanted, Completion<wire::Traces> done) override {
    run(std::move(done), [this, ids = std::move(wanted)] { return gather_traces(context_, ids); });
  }

  void repair(bool is_full, Completion<> done) override {
    run(std::move(done), [this, is_full] {
      return log_.propose(
          [is_full](Log::Draft& draft) -> Result<bool> {
            ask_for_repair(draft.state, is_full);
            return true;
          },
          true);
    });
  }

  void raise_feature_level(Completion<> done) override {
    run(std::move(done), [this] { return cluster::raise_feature_level(context_, log_); });
  }

  void announce_stop() override {
    context_.runtime.host.post([this] { pinger_.announce_stop(); });
  }

  void decommission(bool is_forced, Completion<> done) override {
    run(std::move(done), [this, is_forced] { return membership_.decommission(is_forced); });
  }

  void remove(std::string member, bool is_forced, Completion<> done) override {
    run(std::move(done),
        [this, name = std::move(member), is_forced] { return membership_.remove(name, is_forced); });
  }

 private:
  /// A loop other than control.
  struct Loop {
    Loop(Common& common, Host& host, std::uint64_t seed, Hints& hints)
        : context(common, host, seed), data(context, hints) {}

    Context context;
    DataPath data;
    /// The latest epoch of which it has told control.
    std::uint64_t reported_epoch = 0;
  };

  /// What a loop learns of the cluster it leaves to control.
  void add_loop(Host& host, std::uint64_t seed) {
    Loop& loop = *loops_.emplace_back(std::make_unique<Loop>(common_, host, seed, hints_));
    Messenger& messenger = loop.context.messenger;
    messenger.catch_up = [this, &loop](const wire::Envelope& request) {
      return catch_up(loop.context, request);
    };
    messenger.on_reply = [this, &loop](const wire::Envelope& reply) {
      if (reply.epoch() <= loop.context.view->epoch()) return;
      loop.context.follow_control();
      if (std::exchange(loop.reported_epoch, reply.epoch()) != reply.epoch())
        context_.runtime.host.post([this, reply] { note_reply(reply); });
    };
    messenger.on_old_copy = [this] {
      is_halted_ = true;
      context_.runtime.host.post([this] { end_as_unfit(old_copy()); });
    };
  }

  Async<> catch_up(Context& loop, const wire::Envelope& request) {
    loop.follow_control();
    if (loop.view->epoch() >= request.epoch()) co_return {};
    co_await loop.visit(context_, [this, &request] { return context_.messenger.catch_up(request); });
    loop.follow_control();
    // Control has stored that epoch and not published it, so it has been removed.
    if (loop.view->epoch() < request.epoch()) co_return fail(kStale, "This node could not catch up");
    co_return {};
  }

  /// Null if the caller is on none of them.
  Loop* current_loop() const {
    thread_local std::size_t last = 0;
    for (std::size_t tried = 0; tried < loops_.size(); ++tried) {
      const std::size_t next = (last + tried) % loops_.size();
      if (!loops_[next]->context.runtime.host.is_current()) continue;
      last = next;
      return loops_[next].get();
    }
    return nullptr;
  }

  /// Runs what `make` gives for a coordinator: that of the caller's loop, or else of the first.
  template <typename Make>
  void coordinate(Completion<> done, Make make) {
    const auto on = [&make](DataPath& data) {
      return [&data, moved = std::move(make)]() mutable { return moved(data.coordinator); };
    };
    if (Loop* own = current_loop()) return start_here(own->context, std::move(done), on(own->data));
    if (loops_.empty()) return post_to(context_, std::move(done), on(data_));
    post_to(loops_.front()->context, std::move(done), on(loops_.front()->data));
  }

  /// Runs what `make` gives on control.
  template <typename Done, typename Make>
  void run(Done done, Make make) {
    post_to(context_, std::move(done), std::move(make));
  }

  template <typename Done, typename Make>
  void post_to(Context& context, Done done, Make make) {
    context.runtime.host.post([this, &context, answer = std::move(done), start = std::move(make)]() mutable {
      start_here(context, std::move(answer), std::move(start));
    });
  }

  template <typename Done, typename Make>
  void start_here(Context& context, Done done, Make make) {
    if (is_halted_) return done(fail(ErrorCode::kBootstrapping, "This node is no longer a member"));
    // The caller may have planned by a schema that it got from control, or been told of a change by it.
    context.follow_control();
    if (context.view) return context.runtime.spawn(make(), std::move(done));
    // Only while a node that served alone is founding its cluster.
    context.runtime.after(1ms, [this, &context, answer = std::move(done), start = std::move(make)]() mutable {
      start_here(context, std::move(answer), std::move(start));
    });
  }

  Async<wire::Ping> answer_ping(wire::Probe probe) {
    const Member* sender = context_.view->find(probe.id());
    if (sender != nullptr && probe.is_stopping()) pinger_.note_stopping(*sender);
    wire::Ping ping;
    ping.set_sees_asker_up(sender != nullptr && context_.liveness.is_up(*sender));
    if (sender != nullptr && !ping.sees_asker_up() && !probe.is_stopping())
      pinger_.ping_once_more(*sender, probe.endpoint().empty() ? sender->endpoint() : probe.endpoint());
    pinger_.add_sightings(ping);
    ping.set_is_quarantined(common_.lineage.is_quarantined());
    ping.set_time(context_.clock.now());
    const replica::Replica::Size size = context_.replica.size();
    ping.set_live_bytes(size.live_bytes);
    ping.set_dead_bytes(size.dead_bytes);
    ping.set_refuses_writes(!context_.replica.check_room());
    ping.set_hint_bytes(hints_.bytes());
    ping.set_has_hints_for_asker(hints_.has_any_for(probe.id()));
    ping.set_is_stopping(pinger_.is_stopping());
    ping.set_highest_feature_level(context_.settings.highest_feature_level);
    steps_.describe_progress(ping);
    co_return ping;
  }

  void note_reply(const wire::Envelope& reply) {
    pinger_.note_reply(reply);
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

  Result<> check_fit_for(const wire::State& next) {
    if (Result<> spoken = check_feature_level(next, context_.settings.highest_feature_level); !spoken)
      return end(spoken), spoken;
    // A folder from before a round in which its member took part is an old copy.
    if (!context_.view || context_.view->epoch() >= last_epoch_with(next, context_.self)) return {};
    end_as_unfit(old_copy());
    return old_copy();
  }

  void adopt(ViewPtr view) {
    const ViewPtr before = context_.view;
    if (view->find(context_.self) == nullptr || view->has_removed(context_.self)) return end(removed());
    context_.view = std::move(view);
    if (before) forget_recorded_moves(*before);
    context_.messenger.forget_removed();
    context_.replica.set_range_horizons(
        std::bind_front(range_horizons_of, context_.view->state.range_horizons()));
    publish();
    const View& now = *context_.view;
    if (now.find(context_.self)->status() == Member::LEFT) return end({});
    const bool is_quarantined = common_.lineage.is_quarantined();
    if (!before) {
      context_.runtime.spawn(pinger_.run());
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
        pinger_.ping(*member);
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
    for (Context* loop : common_.loops)
      loop->runtime.host.post([loop] { loop->runtime.spawn(loop->keep_marks()); });
    runtime.spawn(hints_.run());
    runtime.spawn(data_.batches.run());
    runtime.spawn(drive_steps(context_, log_));
    if (context_.settings.heals) runtime.spawn(scrub_and_mend(context_, log_));
    runtime.spawn(addresses_.announce_endpoint());
    runtime.spawn(become_ready());
  }

  void leave_quarantine() {
    Lineage& lineage = common_.lineage;
    if (!lineage.is_quarantined() || has_ended_) return;
    lineage.set_quarantined(false);
    take_up_duties();
  }

  Async<> become_ready() {
    while (context_.view->find(context_.self)->status() == Member::JOINING)
      co_await context_.runtime.sleep(10ms);
    for (const Duration start = context_.runtime.now();;) {
      const Duration waited = context_.runtime.now() - start;
      Members strangers = context_.view->voters();
      erase_if(strangers, [&](const Member* member) {
        if (waited >= (pinger_.has_been_unreachable(*member) ? kGreetingTime : kGreetingTimeForSlow))
          return true;
        const auto peer = context_.liveness.peers.find(member->id());
        return peer != context_.liveness.peers.end() && peer->second.last_ping.sees_asker_up();
      });
      if (strangers.empty()) break;
      for (const Member* member : strangers) pinger_.ping(*member);
      co_await context_.runtime.sleep(20ms);
    }
    // A role may have been dropped while this node was away.
    while (!catching_up_from_.empty()) co_await context_.runtime.sleep(10ms);
    if (!has_ended_) listener_.on_ready();
    co_return {};
  }

  void publish() {
    context_.replica.set_horizons(context_.horizons());
    const auto next =
        std::make_shared<const Status>(context_.view, context_.liveness.peers, context_.messenger.directory);
    const StatusPtr before = common_.status();
    common_.publish(next);
    for (const std::unique_ptr<Loop>& loop : loops_)
      loop->context.runtime.host.post([&context = loop->context] { context.follow_control(); });
    listener_.on_status(before, next);
  }

  /// A node that has left in good order still coordinates, for its last clients.
  void end(Result<> outcome) {
    if (!outcome) is_halted_ = true;
    if (!std::exchange(has_ended_, true)) listener_.on_end(std::move(outcome));
  }

  void end_as_unfit(const Failure& reason) {
    if (!has_ended_) listener_.on_unfit(reason.error());
    end(reason);
  }

  Common common_;
  /// Control's. It and all its parts are for control's thread.
  Context context_;
  Listener listener_;
  Pinger pinger_{context_};
  Log log_{context_};
  Claims claims_{context_};
  Membership membership_{context_, log_, claims_};
  Addresses addresses_{context_, log_, pinger_};
  Hints hints_{context_};
  /// For healing, which writes and runs Paxos too.
  DataPath data_{context_, hints_};
  Steps steps_{context_, hints_, data_.batches, data_.paxos};
  std::set<Bytes> catching_up_from_;
  bool has_ended_ = false;

  std::vector<std::unique_ptr<Loop>> loops_;
  alignas(64) std::atomic<bool> is_halted_ = false;
};

}  // namespace

Result<std::unique_ptr<Cluster>> Cluster::open(Settings settings, std::span<Host* const> hosts,
                                               replica::Replica& replica, Clock& clock, Random& random,
                                               Listener listener) {
  auto parts =
      std::make_unique<Parts>(std::move(settings), hosts, replica, clock, random, std::move(listener));
  TRY(parts->start());
  return parts;
}

}  // namespace sibila::cluster

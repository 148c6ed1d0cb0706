#include "cluster/cluster.h"

#include "cluster/control/control.h"
#include "cluster/control/feature_level.h"
#include "cluster/control/transitions.h"
#include "cluster/receipts.h"
#include "cluster/traces.h"
#include "model/mutation_copy.h"

namespace sibila::cluster {
namespace {

/// Passes each call to the loop that is to run it.
class ClusterImpl final : public Cluster {
 public:
  ClusterImpl(Settings settings, std::span<Host* const> hosts, replica::Replica& replica, Clock& clock,
              Random& random, Listener listener)
      : common_(std::move(settings), replica, clock, random),
        control_(common_, *hosts[kControl], random.next(), std::move(listener)) {
    for (Host* host : hosts.subspan(1)) add_loop(*host, random.next());
  }

  ~ClusterImpl() override {
    for (Context* loop : common_.loops) loop->runtime.stop();
  }

  Result<> start() { return control_.start(); }

  void receive(std::size_t loop, BytesView message, LinkId link) override {
    Context& context = *common_.loops[loop];
    // Without a view it would refuse the first requests that a new member gets.
    if (!context.view) context.follow_control();
    if (!control_.is_halted()) context.messenger.receive(message, link);
  }

  void note_unreachable(std::size_t loop, const std::string& endpoint) override {
    // Another loop's link may have lain idle since before the node's last start, so only control's counts.
    if (loop == kControl && context_.view) control_.pinger.note_unreachable(endpoint);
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
      return control_.log.propose(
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
      if (context_.view && !control_.is_halted()) cluster::send_receipts(context_, all);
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
      return control_.log.propose(
          [is_full](Log::Draft& draft) -> Result<bool> {
            ask_for_repair(draft.state, is_full);
            return true;
          },
          true);
    });
  }

  void raise_feature_level(Completion<> done) override {
    run(std::move(done), [this] { return cluster::raise_feature_level(context_, control_.log); });
  }

  void announce_stop() override {
    context_.runtime.host.post([this] { control_.pinger.announce_stop(); });
  }

  void decommission(bool is_forced, Completion<> done) override {
    run(std::move(done), [this, is_forced] { return control_.membership.decommission(is_forced); });
  }

  void remove(std::string member, bool is_forced, Completion<> done) override {
    run(std::move(done),
        [this, name = std::move(member), is_forced] { return control_.membership.remove(name, is_forced); });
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
    Loop& loop = *loops_.emplace_back(std::make_unique<Loop>(common_, host, seed, control_.hints));
    Messenger& messenger = loop.context.messenger;
    messenger.catch_up = [this, &loop](const wire::Envelope& request) {
      return catch_up(loop.context, request);
    };
    messenger.on_reply = [this, &loop](const wire::Envelope& reply) {
      if (reply.epoch() <= loop.context.view->epoch()) return;
      loop.context.follow_control();
      if (std::exchange(loop.reported_epoch, reply.epoch()) != reply.epoch())
        context_.runtime.host.post([this, reply] { control_.note_reply(reply); });
    };
    messenger.on_old_copy = [this] { control_.halt_as_old_copy(); };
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
    if (loops_.empty()) return post_to(context_, std::move(done), on(control_.data));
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
    if (control_.is_halted()) return done(fail(ErrorCode::kBootstrapping, "This node is no longer a member"));
    // The caller may have planned by a schema that it got from control, or been told of a change by it.
    context.follow_control();
    if (context.view) return context.runtime.spawn(make(), std::move(done));
    // Only while a node that served alone is founding its cluster.
    context.runtime.after(1ms, [this, &context, answer = std::move(done), start = std::move(make)]() mutable {
      start_here(context, std::move(answer), std::move(start));
    });
  }

  Common common_;
  Control control_;
  Context& context_ = control_.context;
  std::vector<std::unique_ptr<Loop>> loops_;
};

}  // namespace

Result<std::unique_ptr<Cluster>> Cluster::open(Settings settings, std::span<Host* const> hosts,
                                               replica::Replica& replica, Clock& clock, Random& random,
                                               Listener listener) {
  auto opened =
      std::make_unique<ClusterImpl>(std::move(settings), hosts, replica, clock, random, std::move(listener));
  TRY(opened->start());
  return opened;
}

}  // namespace sibila::cluster

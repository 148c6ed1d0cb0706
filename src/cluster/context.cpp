#include "cluster/context.h"

#include "cluster/counter_shards.h"

namespace sibila::cluster {
namespace {

constexpr Duration kMarkInterval = 1s;

}  // namespace

Common::Common(Settings chosen, replica::Replica& own_replica, Clock& wall_clock, Random& random)
    : settings(std::move(chosen)),
      replica(own_replica),
      clock(wall_clock),
      self(own_replica.identity().host_id),
      boot(random.next()),
      run_shard_id(random.uuid()) {}

Result<> Common::load(store::Snapshot& snapshot) {
  shard_era = TRY(read_shard_era(snapshot));
  return lineage.load(snapshot);
}

void Common::publish(StatusPtr next) {
  const std::lock_guard lock(status_mutex_);
  status_.swap(next);
  ++status_version;
}

StatusPtr Common::status() const {
  const std::lock_guard lock(status_mutex_);
  return status_;
}

Context::Context(Common& shared, Host& its_host, std::uint64_t seed)
    : common(shared),
      number(shared.loops.size()),
      settings(shared.settings),
      replica(shared.replica),
      clock(shared.clock),
      self(shared.self),
      random(seed),
      host(its_host),
      runtime(host),
      messenger(host, runtime, view, {self, settings.endpoint, shared.boot, number}, shared.lineage,
                shared.in_service) {
  shared.loops.push_back(this);
  messenger.on_urgent_mark = [this] { runtime.spawn(store_others_marks()); };
}

void Context::adopt_status() {
  status_version_ = common.status_version;
  const StatusPtr status = common.status();
  liveness.peers = status->peers;
  messenger.directory = status->directory;
  messenger.set_endpoint(status->endpoint_of(*status->view->find(self)));
  if (view && view->epoch() == status->view->epoch()) return;
  view = status->view->copy_for_one_thread();
  messenger.forget_removed();
}

Async<> Context::visit(Context& other, std::move_only_function<Async<>()> make) {
  co_return co_await completion_of(runtime, [&](Completion<> done) {
    other.runtime.host.post([&other, start = std::move(make), answer = std::move(done)]() mutable {
      other.follow_control();
      other.runtime.spawn(start(), std::move(answer));
    });
  }).attempt();
}

Async<> Context::visit_each_loop(std::function<Async<>(Context&)> make) {
  SIBILA_CHECK(is_control());
  std::vector<Async<>> visits;
  for (Context* loop : common.loops) {
    if (loop != this) visits.push_back(visit(*loop, [loop, make] { return make(*loop); }));
  }
  for (Result<>& visited : co_await results_of(runtime, std::move(visits))) co_await std::move(visited);
  co_return {};
}

Async<> Context::await_earlier(Durability durability) {
  const std::uint64_t fence = view ? view->state.fence() : 0;
  co_await visit_each_loop([](Context& loop) { return loop.local.await_earlier(Durability::kNone); });
  co_await local.await_earlier(durability);
  common.drained_fence = std::max(common.drained_fence.load(), fence);
  co_return {};
}

Async<> Context::await_fenced_jobs() {
  if (common.drained_fence < view->state.fence()) co_await await_earlier(Durability::kNone);
  co_return {};
}

Async<> Context::keep_marks() {
  while (true) {
    co_await runtime.sleep(kMarkInterval);
    if (is_control() && common.lineage.take_news(*view)) co_await store_others_marks().attempt();
    co_await local.mark_recent_writes().attempt();
  }
}

Async<> Context::store_others_marks() {
  return local.write_first([this](replica::Edit& edit) { return common.lineage.store_others_marks(edit); },
                           Durability::kNone);
}

Result<> Context::check_step_of(const View& seen) const {
  if (view->state.step_epoch() != seen.state.step_epoch()) return fail(kStale, "The step has ended");
  return {};
}

Async<> Context::write_under(const View& seen, replica::Writer::Job job) {
  if (seen.epoch() < view->state.fence()) co_return fail(kStale, "The ring has changed");
  co_return co_await local.write(std::move(job), Durability::kNone).attempt();
}

Async<> Context::inspect(replica::Replica::Inspection look) {
  return completion_of(runtime, [this, queued = std::move(look)](Completion<> done) mutable {
    replica.inspect(std::move(queued), std::move(done));
  });
}

Async<> Context::inspect_in_background(replica::Replica::Inspection look) {
  return completion_of(runtime, [this, queued = std::move(look)](Completion<> done) mutable {
    replica.inspect_in_background(std::move(queued), std::move(done));
  });
}

Async<> Context::back_off(Duration longest) {
  return runtime.sleep(Duration(1 + random.next() % static_cast<std::uint64_t>(longest.count())));
}

Async<> Context::back_off(Duration first, int doublings, Duration longest) {
  return back_off(std::min<Duration>(first * (1 << std::min(doublings, 10)), longest));
}

replica::Horizons Context::horizons() const {
  replica::Horizons agreed;
  if (const std::optional<Timestamp> time = liveness.majority_time())
    agreed.expired = *time / kMicrosPerSecond;
  if (view && view->state.repaired_before() != 0) agreed.repaired = view->state.repaired_before();
  return agreed;
}

std::shared_ptr<const std::uint64_t> Context::begin_write() {
  const std::uint64_t round = view->state.round().number();
  SIBILA_CHECK(view->epoch() >= common.settled_epoch);
  if (!latest_round_ || *latest_round_ != round) {
    latest_round_ = std::make_shared<const std::uint64_t>(round);
    std::erase_if(writes_by_round_, [](const auto& entry) { return entry.second.expired(); });
    writes_by_round_[round] = latest_round_;
  }
  return latest_round_;
}

Async<> Context::await_own_writes_before(std::uint64_t round) {
  if (latest_round_ && *latest_round_ < round) latest_round_.reset();
  const auto is_earlier = [&](const auto& entry) { return entry.first < round && !entry.second.expired(); };
  while (std::ranges::any_of(writes_by_round_, is_earlier)) co_await runtime.sleep(10ms);
  co_return {};
}

Async<> Context::await_writes_before(std::uint64_t round) {
  const std::uint64_t epoch = view->epoch();
  co_await visit_each_loop([round](Context& loop) { return loop.await_own_writes_before(round); });
  co_await await_own_writes_before(round);
  common.settled_epoch = std::max(common.settled_epoch.load(), epoch);
  co_return {};
}

}  // namespace sibila::cluster

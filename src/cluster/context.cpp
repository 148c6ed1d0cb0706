#include "cluster/context.h"

namespace sibila::cluster {
namespace {

constexpr Duration kMarkInterval = 1s;

}  // namespace

Context::Context(Settings chosen, Host& host, replica::Replica& own_replica, Clock& wall_clock,
                 Random& chance)
    : settings(std::move(chosen)),
      replica(own_replica),
      clock(wall_clock),
      random(chance),
      self(own_replica.identity().host_id),
      runtime(host),
      messenger(runtime, view, self, settings.endpoint, chance.next()),
      liveness(*this) {
  messenger.most_bytes_in_service = settings.memory.traffic();
}

Async<> Context::keep_marks() {
  while (true) {
    co_await runtime.sleep(kMarkInterval);
    co_await store_others_marks().attempt();
    co_await local.mark_recent_writes().attempt();
  }
}

Async<> Context::store_others_marks() {
  if (replica::Writer::Job news = messenger.lineage.take_news(*view))
    co_await local.write_first(std::move(news), Durability::kNone);
  co_return {};
}

Result<> Context::check_step_of(const View& seen) const {
  if (view->state.step_epoch() != seen.state.step_epoch()) return fail(kStale, "The step has ended");
  return {};
}

BytesView Context::shard_id() const {
  return messenger.lineage.is_vouched_for(*view, self) ? self : run_shard_id_;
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
  std::shared_ptr<const std::uint64_t> token = writes_by_round_[round].lock();
  if (token) return token;
  std::erase_if(writes_by_round_, [](const auto& entry) { return entry.second.expired(); });
  token = std::make_shared<const std::uint64_t>(round);
  writes_by_round_[round] = token;
  return token;
}

bool Context::has_writes_before(std::uint64_t round) const {
  return std::ranges::any_of(
      writes_by_round_, [&](const auto& entry) { return entry.first < round && !entry.second.expired(); });
}

}  // namespace sibila::cluster

#include "cluster/context.h"

namespace sibila::cluster {
namespace {

using Durability = replica::Writer::Durability;

constexpr Duration kMarkInterval = 1s;

}  // namespace

Context::Context(Settings chosen, Host& host, replica::Replica& local, Clock& wall_clock, Random& chance)
    : settings(std::move(chosen)),
      replica(local),
      clock(wall_clock),
      random(chance),
      self(local.identity().host_id),
      runtime(host),
      messenger(runtime, view, self, settings.endpoint, chance.next()),
      liveness(*this) {
  messenger.most_bytes_in_service = settings.memory.traffic();
}

Async<> Context::write(replica::Writer::Job job, Durability durability) {
  return completion_of(runtime, [this, durability, queued = std::move(job)](Completion<> done) mutable {
    if (durability != Durability::kSynced) {
      has_unmarked_writes_ = has_unmarked_writes_ || durability == Durability::kAsConfigured;
      return replica.submit(std::move(queued), durability, std::move(done));
    }
    has_unmarked_writes_ = false;
    const std::uint64_t mark = messenger.lineage.add_mark(queued);
    replica.submit(std::move(queued), durability,
                   [this, mark, answer = std::move(done)](Result<> outcome) mutable {
                     if (outcome) runtime.host.post([this, mark] { messenger.lineage.note_synced(mark); });
                     answer(std::move(outcome));
                   });
  });
}

Async<> Context::await_writes(Durability durability) {
  return write([](replica::Edit&) { return Result<>(); }, durability);
}

Async<> Context::keep_marks() {
  while (true) {
    co_await runtime.sleep(kMarkInterval);
    if (replica::Writer::Job news = messenger.lineage.take_news(*view))
      co_await write(std::move(news), Durability::kNone).attempt();
    if (has_unmarked_writes_) co_await await_writes().attempt();
  }
}

BytesView Context::shard_id() const {
  return messenger.lineage.is_vouched_for(*view, self) ? self : run_shard_id_;
}

Async<> Context::write_under(const View& seen, replica::Writer::Job job) {
  if (seen.epoch() < view->state.fence()) co_return fail(kStale, "The ring has changed");
  co_return co_await write(std::move(job), Durability::kNone).attempt();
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

Async<std::vector<std::pair<Bytes, Bytes>>> load_entries(Context& context, replica::KeyRange range,
                                                         std::size_t limit) {
  std::vector<std::pair<Bytes, Bytes>> entries;
  co_await context.inspect([&](storage::View& view) {
    const auto cursor = view.cursor(storage::Family::kMetadata, storage::Reach::kBulk);
    std::size_t bytes = 0;
    for (cursor->seek(range.lower, range.upper);
         cursor->valid() && entries.size() < limit && bytes < (1U << 20); cursor->next())
      bytes += entries.emplace_back(cursor->key(), cursor->value()).second.size();
    return cursor->status();
  });
  co_return entries;
}

replica::KeyRange section_keys(replica::Section section, BytesView start) {
  // Longer than any id, and above the first byte of any generation.
  return section_keys(section, {Bytes(start), Bytes(start).append(64, '\xFF')});
}

replica::KeyRange section_keys(replica::Section section, const replica::KeyRange& range) {
  return {replica::section_key(section, range.lower), replica::section_key(section, range.upper)};
}

}  // namespace sibila::cluster

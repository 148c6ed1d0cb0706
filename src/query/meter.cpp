#include "query/meter.h"

#include <algorithm>
#include <set>

#include "base/log.h"
#include "query/shape.h"

namespace sibila::query {
namespace {

/// When a disk stalls, every statement is slow.
constexpr int kMostLoggedInASecond = 10;
constexpr std::size_t kLongestLogged = 1000;
constexpr std::size_t kFewestPruned = 64;

// Places in Meter::kKinds.
constexpr std::size_t kRead = 0;
constexpr std::size_t kWrite = 1;
constexpr std::size_t kOther = 2;

std::size_t kind_number(const Planned* planned) {
  if (planned == nullptr) return kWrite;
  return std::visit(
      []<typename Statement>(const Statement&) {
        if (std::same_as<Statement, cql::Select>) return kRead;
        return std::derived_from<Statement, cql::Write> || std::same_as<Statement, cql::Batch> ? kWrite
                                                                                               : kOther;
      },
      planned->parsed->statement);
}

std::uint64_t hash_of_id(const schema::Table& table) {
  return load_big_endian<std::uint64_t>(table.id.data()) ^
         load_big_endian<std::uint64_t>(table.id.data() + 8);
}

std::string described(const PlannedPtr& planned, std::span<const schema::TablePtr> tables) {
  const std::string shape = planned ? shape_of(*planned) : batch_shape(tables);
  return shape.empty() ? "one that is no SELECT and no write" : shape;
}

}  // namespace

void Meter::begin(Timing& timing) {
  timing.slot = &slots_.own();
  const std::lock_guard lock(timing.slot->mutex);
  timing.slot->running.push_back(timing);
}

void Meter::end(Timing& timing, Micros took, bool has_failed) {
  const Planned* planned = timing.planned.get();
  const std::size_t kind = kind_number(planned);
  const auto bucket =
      static_cast<std::size_t>(std::ranges::lower_bound(kBucketMicros, took.count()) - kBucketMicros.begin());
  Slot& slot = *timing.slot;
  std::unique_lock lock(slot.mutex);
  slot.running.erase(slot.running.iterator_to(timing));
  Counts& counts = slot.counts[kind];
  ++counts.by_time[bucket];
  counts.micros += static_cast<std::uint64_t>(took.count());
  counts.failed += has_failed ? 1 : 0;
  if (kind != kOther) {
    const std::size_t access = kind == kWrite ? 2 : planned->plan->is_scan ? 1 : 0;
    const schema::Table* last = nullptr;
    for (const schema::TablePtr& table : planned != nullptr ? planned->plan->tables : timing.tables) {
      if (std::exchange(last, table.get()) != table.get())
        latencies_in(slot, *table)[access].add(took, timing.start + took);
    }
  }
  lock.unlock();
  if (took >= slow_ && slow_ != Micros::zero()) log_slow(timing, took);
}

Meter::Latencies& Meter::latencies_in(Slot& slot, const schema::Table& table) const {
  const std::uint64_t hash = hash_of_id(table);
  if (const auto found = slot.tables.find(hash); found != slot.tables.end()) return *found->second;
  // Those of dropped tables go each time that the number has doubled.
  if (slot.tables.size() > 2 * slot.tables_after_pruning + kFewestPruned) {
    std::set<std::uint64_t> current;
    for (const schema::SchemaPtr schema = backend_.schema();
         const auto& [keyspace_name, keyspace] : schema->keyspaces) {
      for (const auto& [name, one] : keyspace->tables) current.insert(hash_of_id(*one));
    }
    erase_if(slot.tables, [&](const auto& entry) { return !current.contains(entry.first); });
    slot.tables_after_pruning = slot.tables.size();
  }
  return *(slot.tables[hash] = std::make_unique<Latencies>());
}

Meter::Counts Meter::counts(std::size_t kind) const {
  Counts sum;
  for (const Slot& slot : slots_.all()) {
    const std::lock_guard lock(slot.mutex);
    const Counts& part = slot.counts[kind];
    for (std::size_t i = 0; i < sum.by_time.size(); ++i) sum.by_time[i] += part.by_time[i];
    sum.micros += part.micros;
    sum.failed += part.failed;
  }
  return sum;
}

Meter::Latencies Meter::latencies(const schema::Table& table) const {
  const RecentLatency::Time now = std::chrono::steady_clock::now();
  Latencies sum;
  for (const Slot& slot : slots_.all()) {
    const std::lock_guard lock(slot.mutex);
    const auto found = slot.tables.find(hash_of_id(table));
    for (std::size_t i = 0; i < sum.size() && found != slot.tables.end(); ++i)
      sum[i].merge((*found->second)[i], now);
  }
  return sum;
}

std::vector<Meter::Running> Meter::running() const {
  std::vector<Timing> copies;
  for (const Slot& slot : slots_.all()) {
    const std::lock_guard lock(slot.mutex);
    copies.insert(copies.end(), slot.running.begin(), slot.running.end());
  }
  const RecentLatency::Time now = std::chrono::steady_clock::now();
  std::vector<Running> all;
  all.reserve(copies.size());
  for (const Timing& timing : copies)
    all.push_back({described(timing.planned, timing.tables), std::chrono::ceil<Micros>(now - timing.start)});
  return all;
}

void Meter::log_slow(const Timing& timing, Micros took) {
  ++slow_count;
  const std::int64_t second =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (log_second_.exchange(second) != second) logged_in_second_ = 0;
  if (++logged_in_second_ > kMostLoggedInASecond) return;
  std::string shape = described(timing.planned, timing.tables);
  // A quoted name may hold a line break.
  std::ranges::replace_if(shape, [](unsigned char c) { return c < ' '; }, ' ');
  log::warning("Slow statement, {} ms: {}", took.count() / 1000, shape.substr(0, kLongestLogged));
}

}  // namespace sibila::query

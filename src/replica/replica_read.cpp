// How a Replica runs a read, and on which thread.

#include <thread>

#include "replica/replica.h"
#include "replica/scan.h"
#include "replica/vectors/nearest_scan.h"
#include "ring/consistency.h"

namespace sibila::replica {
namespace {

/// A read leaves its caller's thread after this many keys, and then takes turns with other long reads.
constexpr std::size_t kKeysOnCaller = 5'000;
constexpr std::size_t kKeysPerTurn = 50'000;

}  // namespace

struct Replica::Reading {
  void clear() {
    scan.reset();
    search.reset();
    snapshot.version.reset();
    done = nullptr;
    is_long = false;
    deadline.reset();
    waits_for_room_until.reset();
  }

  Result<bool> run(std::size_t most_keys) { return scan ? scan->run(most_keys) : search->run(most_keys); }

  store::Snapshot snapshot;
  /// It has one of these two.
  std::optional<Scan> scan;
  std::unique_ptr<NearestScan> search;
  Completion<> done;
  bool is_long = false;
  std::optional<std::chrono::milliseconds> patience;
  /// It is set when the read leaves its caller's thread, so that a short one never asks for the time.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  /// It is set when the read first meets a large value.
  std::optional<std::chrono::steady_clock::time_point> waits_for_room_until;
};

void Replica::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  begin_read(read, sink, std::nullopt, std::move(done));
}

void Replica::read_within(std::chrono::milliseconds patience, const model::Read& read, model::RowSink& sink,
                          Completion<> done) {
  begin_read(read, sink, patience, std::move(done));
}

void Replica::begin_read(const model::Read& read, model::RowSink& sink,
                         std::optional<std::chrono::milliseconds> patience, Completion<>&& done) {
  if (ring::is_serial(read.consistency)) done = after_sync(std::move(done));
  // While the catalog is held, the store keeps its tables. So the snapshot has all of this one, and of its
  // index if that is built. It must still be current afterwards, or writes would have stopped adding to the
  // index.
  CatalogPtr catalog = metadata_.catalog();
  if (catalog->find(read.table->generation) == nullptr) return done({});
  Pooled<Reading> reading = Pool<Reading>::take();
  reading->snapshot = store_.snapshot();
  reading->snapshot.access = {.may_block = !threaded_, .may_be_large = !threaded_};
  const auto can_use = [&](const schema::Index* index) {
    return index != nullptr && catalog->is_built(index->generation) && is_built(*index);
  };
  if (read.nearest == nullptr) {
    reading->scan.emplace(read, sink, reading->snapshot, can_use(read.index));
  } else {
    GraphCache* const graphs = can_use(read.nearest->index) ? &indexer_.graphs() : nullptr;
    reading->search =
        std::make_unique<NearestScan>(read, sink, reading->snapshot, graphs, can_use(read.index));
  }
  catalog.reset();
  reading->done = std::move(done);
  reading->patience = patience;
  advance(std::move(reading));
}

void Replica::advance(Pooled<Reading> reading) {
  std::optional<Scan>& scan = reading->scan;
  disk::Access& access = reading->snapshot.access;
  const bool is_late = reading->deadline && std::chrono::steady_clock::now() >= *reading->deadline;
  const std::size_t most_keys = !threaded_ ? SIZE_MAX : reading->is_long ? kKeysPerTurn : kKeysOnCaller;
  Result<bool> complete =
      is_late ? fail(ErrorCode::kTimeout, "The read took too long") : reading->run(most_keys);
  const bool is_cold = std::exchange(access.would_block, false);
  if (complete ? !*complete : is_cold) {
    if (reading->patience && !reading->deadline)
      reading->deadline = std::chrono::steady_clock::now() + *reading->patience;
    // A long read that needs each page once would only push out of the cache what short ones need.
    reading->is_long = complete.has_value();
    const bool is_large = access.may_be_large || access.would_be_large;
    access = {.is_worth_caching = !(reading->is_long && scan && scan->is_one_pass()),
              .may_be_large = is_large};
    Worker& readers = is_large ? large_readers_ : reading->is_long ? long_readers_ : cold_readers_;
    if (is_large && !reading->waits_for_room_until)
      reading->waits_for_room_until = std::chrono::steady_clock::now() + longest_wait_for_room_;
    return readers.post([this, rest = std::move(reading)]() mutable {
      if (rest->waits_for_room_until) await_room(*rest->waits_for_room_until);
      advance(std::move(rest));
    });
  }
  NearestScan* const search = reading->search.get();
  keys_read_.own().fetch_add(scan ? scan->keys_read() : search->keys_read(), std::memory_order_relaxed);
  if (scan && !scan->suspects.empty()) indexer_.report(std::move(scan->suspects));
  if (search != nullptr && !search->report.is_empty()) indexer_.report(std::move(search->report));
  Completion<> done = std::move(reading->done);
  reading.reset();
  done(complete ? Result<>() : Failure(std::move(complete).error()));
}

void Replica::await_room(std::chrono::steady_clock::time_point until) const {
  while (!has_room_for_large_result_() && std::chrono::steady_clock::now() < until)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::uint64_t Replica::keys_read() const {
  std::uint64_t total = 0;
  for (const std::atomic<std::uint64_t>& count : keys_read_.all())
    total += count.load(std::memory_order_relaxed);
  return total;
}

}  // namespace sibila::replica

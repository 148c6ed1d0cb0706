#include "views/sweeper.h"

#include "views/note_work.h"

namespace sibila::views {
namespace {

using namespace std::chrono_literals;

constexpr Duration kSweepInterval = 200ms;
constexpr Duration kIdleInterval = 1s;
constexpr Duration kCoordinatorsTurn = 500ms;
constexpr Duration kReplicasTurn = 500ms;
constexpr std::size_t kMostNotesAtOnce = 64;
constexpr std::size_t kMostRecentIds = 1 << 17;

}  // namespace

void Sweeper::RecentIds::insert(std::uint64_t id) {
  if (newer_.size() >= kMostRecentIds) rotate();
  newer_.insert(id);
}

void Sweeper::RecentIds::age(Duration now) {
  if (now - rotated_at_ < period_) return;
  rotated_at_ = now;
  rotate();
}

void Sweeper::RecentIds::rotate() {
  older_ = std::exchange(newer_, {});
}

void Sweeper::take(const cluster::wire::Receipts& receipts) {
  for (const std::uint64_t id : receipts.done()) done_.insert(id);
  for (const std::uint64_t id : receipts.in_hand()) in_others_hands_.insert(id);
}

Async<> Sweeper::run() {
  schema::SchemaPtr last_schema;
  for (bool may_have_notes = true;;) {
    const Duration began = tables_.runtime.now();
    const schema::SchemaPtr schema = tables_.foundation.replica.schema();
    const bool has_views = !plans_.of(schema)->all().empty();
    // A view may have come and gone since the last pass, and left notes.
    const bool has_changed = std::exchange(last_schema, schema) != schema;
    if (has_views || may_have_notes || has_changed) {
      const Result<bool> found = co_await sweep().attempt();
      if (!found) retries_.note_failure("Reading the notes of views", found.error());
      may_have_notes = has_views || found.value_or(true);
    }
    // While a quorum is away, each pass meets the same notes. It then rests for as long as it has worked.
    const Duration rest = std::exchange(has_failed_, false) ? tables_.runtime.now() - began : Duration();
    co_await tables_.runtime.sleep(rest + (may_have_notes ? kSweepInterval : kIdleInterval));
  }
}

Async<bool> Sweeper::sweep() {
  const Foundation& foundation = tables_.foundation;
  const cluster::Cluster* cluster = foundation.cluster();
  const cluster::StatusPtr status = cluster != nullptr ? cluster->status() : nullptr;
  if (cluster != nullptr && !status) co_return true;
  // With no view left, the timers are of none.
  const bool has_views = !plans_.of(foundation.replica.schema())->all().empty();
  bool has_found = co_await fire_timers(has_views ? tables_.now() : model::kFarthestTime);

  Progress::Backlogs backlogs;
  const Timestamp began = foundation.clock.now();
  for (Bytes after;;) {
    Notes notes =
        co_await list([&](store::Snapshot& snapshot) { return replica::list_notes(snapshot, after); });
    if (notes.empty()) break;
    has_found = true;
    after = notes.back().key;
    // Under load there are always newer ones. Any from the future are of a clock that has since gone back.
    const bool has_caught_up = notes.back().since >= began && notes.back().since <= foundation.clock.now();
    co_await sweep_page(std::move(notes), status.get(), backlogs);
    if (has_caught_up) break;
  }
  progress_.set_backlogs(std::move(backlogs));
  co_return has_found;
}

// A timer becomes a note before its row is refreshed. So one that is set again meanwhile is not erased
// unseen.
Async<bool> Sweeper::fire_timers(Seconds due_by) {
  constexpr int kMostPagesOfPass = 64;
  Bytes after;
  for (int page = 0; page < kMostPagesOfPass; ++page) {
    const Notes timers = co_await list(
        [&](store::Snapshot& snapshot) { return replica::list_timers(snapshot, after, due_by); });
    if (timers.empty()) break;
    after = timers.back().key;
    const PlansPtr plans = plans_.of(tables_.foundation.replica.schema());
    const Seconds now = tables_.now();
    store::Batch batch;
    for (const replica::StoredNote& timer : timers) {
      const bool is_kept = plans->find(timer.note.table) != nullptr;
      if (is_kept && timer.since / kMicrosPerSecond > now) continue;
      replica::erase_note(batch, timer);
      if (is_kept) replica::put_note(batch, timer.note, timer.since);
    }
    co_await apply(batch);
  }
  co_return !after.empty();
}

Async<> Sweeper::sweep_page(Notes notes, const cluster::Status* status, Progress::Backlogs& backlogs) {
  // The replica has the schema under which the notes were made, and may be a moment ahead of the backend.
  const PlansPtr plans = plans_.of(tables_.foundation.replica.schema());
  if (tables_.foundation.backend.schema()->version != plans->schema->version) co_return {};
  done_.age(tables_.runtime.now());
  in_others_hands_.age(tables_.runtime.now());
  store::Batch erasures;
  for (replica::StoredNote& stored : notes) {
    const replica::Note& note = stored.note;
    const schema::Table* table = plans->noted_table(note.table);
    if (table == nullptr || done_.erase(note.id)) {
      replica::erase_note(erasures, stored);
      continue;
    }
    const Duration age(tables_.foundation.clock.now() - stored.since);
    backlogs[note.table].add({1, std::chrono::floor<std::chrono::milliseconds>(std::max(age, Duration()))});
    if (working_.contains(stored.key) || in_others_hands_.contains(note.id)) continue;
    if (age >= Duration() && age < grace_of(note, *table, status)) continue;
    while (working_.size() >= kMostNotesAtOnce) co_await tables_.runtime.sleep(1ms);
    working_.insert(stored.key);
    tables_.runtime.spawn(work_on(std::move(stored), plans));
  }
  co_return co_await apply(erasures).attempt();
}

Duration Sweeper::grace_of(const replica::Note& note, const schema::Table& table,
                           const cluster::Status* status) const {
  Duration grace = table.is_ledger() ? Duration() : kCoordinatorsTurn;
  if (status == nullptr) return grace;
  const Bytes& self = tables_.foundation.replica.identity().host_id;
  for (const cluster::Member* member :
       status->view->for_reads().replicas(table.keyspace, ring::token_of(note.partition_key))) {
    if (member->id() == self) break;
    if (status->is_up(*member)) grace += kReplicasTurn;
  }
  return grace;
}

Async<> Sweeper::work_on(replica::StoredNote stored, PlansPtr plans) {
  Receipts::InHand in_hand(receipts_, stored.note);
  NoteWork work{tables_, *plans};
  Result<> outcome = co_await work.run(stored.note).attempt();
  if (outcome) {
    // A write may be on this replica alone, so each other one that has it must see to its own note.
    if (plans->find(stored.note.table) != nullptr) in_hand.mark_done();
    store::Batch erasure;
    replica::erase_note(erasure, stored);
    outcome = co_await apply(erasure).attempt();
  }
  working_.erase(stored.key);
  if (outcome) co_return {};
  has_failed_ = true;
  // Any other failure is of a replica that is away or busy.
  if (outcome.error().code == ErrorCode::kIo || outcome.error().code == ErrorCode::kInvalid)
    retries_.note_failure("Refreshing a view", outcome.error());
  co_return {};
}

Async<Sweeper::Notes> Sweeper::list(std::function<Result<Notes>(store::Snapshot&)> look) {
  Notes notes;
  const auto take_notes = [&](store::Snapshot& snapshot) -> Result<> {
    notes = TRY(look(snapshot));
    return {};
  };
  co_await cluster::completion_of(tables_.runtime, [&](Completion<> done) {
    tables_.foundation.replica.inspect(take_notes, std::move(done));
  });
  co_return notes;
}

Async<> Sweeper::apply(const store::Batch& batch) {
  if (batch.empty()) co_return {};
  co_await cluster::completion_of(tables_.runtime, [&](Completion<> done) {
    auto job = [&batch](replica::Edit& edit) -> Result<> {
      edit.batch.bytes += batch.bytes;
      return {};
    };
    tables_.foundation.replica.writer().submit(job, replica::Writer::Durability::kNone, std::move(done));
  });
  co_return {};
}

}  // namespace sibila::views

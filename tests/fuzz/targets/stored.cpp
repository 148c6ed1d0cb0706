#include "fuzz/targets/stored.h"

#include "store/memtable/memtable.h"
#include "store/merge/cursor.h"
#include "store_trials/workload.h"

namespace sibila::fuzz {
namespace {

constexpr Seconds kTimeOfReads = 1'700'000'003;
/// An index that makes no sense may lead a reader in a circle. No sound input has as many entries.
constexpr int kMostEntriesRead = 2000;

Result<> walk_entries(store::Cursor& cursor, std::vector<store::Position>& live) {
  for (int left = kMostEntriesRead; cursor.is_valid() && left > 0; --left) {
    const bool is_live = TRY(cursor.record())->live_until() > kTimeOfReads;
    if (is_live) live.emplace_back(cursor.key());
    TRY(is_live ? cursor.next() : cursor.pass_dead(kTimeOfReads));
  }
  return {};
}

Result<std::vector<store::Position>> read_table(store::Snapshot& snapshot, store::TableId table) {
  std::vector<store::Position> live;
  store::Cursor cursor(snapshot, table);
  TRY(cursor.open(store::kFirstKey, store::kLastKey));
  TRY(walk_entries(cursor, live));

  store::Position from;
  store::Fragment fragment;
  for (int left = kMostEntriesRead; left > 0 && TRY(cursor.deletions().next_fragment(from.key(), fragment));
       --left)
    from = fragment.end_key();

  if (live.empty()) return live;
  const store::Position middle = live[live.size() / 2];
  TRY(cursor.open(middle.key().with({}), middle.key().with(store::kEndOfPartition),
                  store::Cursor::Direction::kBackwards));
  TRY(walk_entries(cursor, live));
  return live;
}

}  // namespace

store::Options small_store_options(bool creates) {
  return {.limits = {.pages = {.entries = 6, .large_value = 100, .children = 3}},
          .creates = creates,
          .is_threaded = false};
}

std::vector<store::Batch> sample_batches() {
  constexpr std::size_t kLongest = 600;
  std::vector<store::Batch> batches;
  for (store::trials::Workload workload(1); batches.size() < 60;) {
    store::Batch batch = workload.next_batch();
    if (batch.bytes.size() <= kLongest) batches.push_back(std::move(batch));
  }
  return batches;
}

Result<std::vector<Bytes>> read_all_tables(store::Snapshot snapshot) {
  const store::Version& version = *snapshot.version;
  std::set<store::TableId> tables = version.active ? version.active->tables() : std::set<store::TableId>();
  for (const auto& [table, runs] : version.tables) tables.insert(table);
  std::vector<Bytes> keys;
  for (const store::TableId table : tables) {
    for (const store::Position& live : TRY(read_table(snapshot, table)))
      keys.push_back(big_endian(table) + live.partition + live.suffix);
  }
  return keys;
}

}  // namespace sibila::fuzz

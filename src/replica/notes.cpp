#include "replica/notes.h"

#include "replica/keys.h"
#include "replica/sections.h"
#include "schema/ledger.h"
#include "store/checksum.h"

namespace sibila::replica {
namespace {

constexpr store::TableId kNotes = table_of(Section::kNote);
constexpr char kChangeTag = 'c';
constexpr char kTimerTag = 't';
constexpr std::size_t kNotesListedAtOnce = 512;
constexpr std::size_t kNoteBytesListedAtOnce = 1 << 20;
/// The refresh that set a timer this near may still be under way when it falls due. Each replica then sees to
/// its own.
constexpr Seconds kNearestSharedTimer = 30;

Bytes note_key(char tag, std::int64_t time, std::uint64_t id) {
  return tag + big_endian(time) + big_endian(id);
}

Bytes encode_note(const Note& note) {
  Bytes out = big_endian(note.id);
  append_varint(out, note.table);
  append_sized(out, note.partition_key);
  for (const model::Slice& slice : note.slices) {
    append_sized(out, slice.start);
    append_sized(out, slice.end);
  }
  return out;
}

Result<std::vector<StoredNote>> list_between(store::Snapshot& snapshot, Bytes lower, Bytes upper,
                                             std::int64_t micros_per_unit) {
  const store::EntryRange range{std::move(lower), std::move(upper), kNotesListedAtOnce,
                                kNoteBytesListedAtOnce};
  std::vector<StoredNote> notes;
  for (auto& [key, value] : TRY(store::list_entries(snapshot, kNotes, range))) {
    ByteReader in(value);
    Note note{in.take_big_endian<std::uint64_t>(), in.take_varint(), Bytes(in.take_sized())};
    while (in.ok() && !in.at_end()) note.slices.push_back({Bytes(in.take_sized()), Bytes(in.take_sized())});
    if (!in.ok()) return damaged("note");
    const auto time = ByteReader(BytesView(key).substr(1)).take_big_endian<std::int64_t>();
    notes.push_back({std::move(key), time * micros_per_unit, std::move(note)});
  }
  return notes;
}

/// What a deletion's bound is among the clustering keys.
Bytes clustering_bound(BytesView place) {
  if (place.starts_with(kRowTag)) return Bytes(place.substr(1));
  return place < BytesView(&kRowTag, 1) ? Bytes() : model::Slice().end;
}

}  // namespace

Result<Note> note_of(const schema::Table& table, BytesView partition, const schema::Schema& schema) {
  store::BatchReader reader(partition);
  SIBILA_CHECK(reader.next_partition());
  Note note{store::checksum(partition, store::checksum(schema.version)), table.generation,
            Bytes(reader.partition())};
  for (store::Change change; reader.next_change(change);) {
    model::Slice slice;
    if (change.kind == store::Change::Kind::kDeletion) {
      slice = {clustering_bound(change.suffix), clustering_bound(change.end)};
    } else if (change.suffix.starts_with(kRowTag)) {
      slice.start = TRY(place_in(table, change.suffix)).substr(1);
      slice.end = model::after_prefix(slice.start);
    } else {
      continue;
    }
    if (!slice.empty()) note.slices.push_back(std::move(slice));
  }
  const auto bounds = [](const model::Slice& slice) { return std::tie(slice.start, slice.end); };
  std::ranges::sort(note.slices, {}, bounds);
  note.slices.erase(std::ranges::unique(note.slices, {}, bounds).begin(), note.slices.end());
  return note;
}

bool is_one_row(const schema::Table& table, const model::Slice& slice) {
  return slice.end.size() == slice.start.size() + 1 && slice.end.starts_with(slice.start) &&
         model::is_whole_key(table, slice.start);
}

Result<std::vector<StoredNote>> list_notes(store::Snapshot& snapshot, BytesView after) {
  return list_between(snapshot, after.empty() ? Bytes{kChangeTag} : concat(after, '\0'), {kChangeTag + 1}, 1);
}

Result<std::vector<StoredNote>> list_timers(store::Snapshot& snapshot, BytesView after, Seconds due_by) {
  return list_between(snapshot, after.empty() ? Bytes{kTimerTag} : concat(after, '\0'),
                      model::after_prefix(note_key(kTimerTag, due_by, UINT64_MAX)), kMicrosPerSecond);
}

void put_note(store::Batch& batch, const Note& note, Timestamp since) {
  const Bytes value = encode_note(note);
  batch.put(kNotes, note_key(kChangeTag, since, store::checksum(value)), value);
}

void erase_note(store::Batch& batch, const StoredNote& stored) {
  batch.erase(kNotes, stored.key);
}

Result<> Upkeep::add(Edit& edit, const Catalog& catalog, const schema::Table& table,
                     BytesView partition) const {
  const bool is_kept = inline_views != nullptr && TRY(inline_views->keep(edit, catalog, table, partition));
  if (table.is_ledger()) return add_timers(edit.batch, table, partition);
  if (is_kept) return {};
  const Note note = TRY(note_of(table, partition, *catalog.schema));
  if (!note.slices.empty()) put_note(edit.batch, note, clock.now());
  return {};
}

// A row that is refreshed again and again has one timer for each second at which it was due.
Result<> Upkeep::add_timers(store::Batch& batch, const schema::Table& ledger, BytesView partition) const {
  store::BatchReader reader(partition);
  SIBILA_CHECK(reader.next_partition());
  store::Record record;
  for (store::Change change; reader.next_change(change);) {
    if (change.kind == store::Change::Kind::kDeletion) continue;
    TRY(decode_record(change.record, record));
    const store::Cell* cell = record.find(schema::kLedgerDue);
    if (cell == nullptr || cell->value.size() != sizeof(Seconds)) continue;
    const auto due = load_big_endian<Seconds>(cell->value.data());
    if (!model::is_sound_time(due)) return damaged("ledger");
    const Bytes row(change.suffix.substr(1));
    const std::uint64_t hash = store::checksum(row, store::checksum(reader.partition(), ledger.generation));
    const bool is_shared = due > clock.now_seconds() + kNearestSharedTimer;
    const Note timer{is_shared ? store::checksum(cell->value, hash) : kUnsharedNote,
                     ledger.generation,
                     Bytes(reader.partition()),
                     {{row, model::after_prefix(row)}}};
    batch.put(kNotes, note_key(kTimerTag, due, hash), encode_note(timer));
  }
  return {};
}

}  // namespace sibila::replica

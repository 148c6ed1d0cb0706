#pragma once

#include "model/clustering.h"
#include "replica/edit.h"
#include "replica/metadata.h"

/// A note says that the views of some rows may be behind. A replica stores one in the same batch as each
/// write to a table that has views, whoever sent it, and erases it once those rows have been refreshed.
///
/// A timer is a note for later, when a cell's expiry will change a view. A replica stores one with each row
/// of a ledger that is due, and it names that row.
///
///     key     'c'  time of the write  id         't'  due second  hash of the row's key
///     value   id  generation  partition key  (start  end)...
namespace sibila::replica {

struct Note {
  /// The same on every replica that has the same write under the same schema, so that one refresh can serve
  /// them all. With kUnsharedNote, none can.
  std::uint64_t id = 0;
  schema::Generation table = 0;
  Bytes partition_key;
  /// Empty if the write has only static cells.
  std::vector<model::Slice> slices;
};
inline constexpr std::uint64_t kUnsharedNote = 0;

/// `partition` is one of a store::Batch.
Result<Note> note_of(const schema::Table& table, BytesView partition, const schema::Schema& schema);
bool is_one_row(const schema::Table& table, const model::Slice& slice);

struct StoredNote {
  Bytes key;
  /// When it was written, or fell due.
  Timestamp since = 0;
  Note note;
};

/// Both list a few hundred, from after that key.
Result<std::vector<StoredNote>> list_notes(store::Snapshot& snapshot, BytesView after);
Result<std::vector<StoredNote>> list_timers(store::Snapshot& snapshot, BytesView after, Seconds due_by);

void put_note(store::Batch& batch, const Note& note, Timestamp since);
void erase_note(store::Batch& batch, const StoredNote& stored);

/// Keeps some views in the batch that writes their table, on a node that serves alone.
class InlineViews {
 public:
  virtual ~InlineViews() = default;

  /// For a partition of a table with views or of a ledger, before it joins the job's batch. Gives whether it
  /// has brought all views of those rows up to date, so that they need no note.
  virtual Result<bool> keep(Edit& edit, const Catalog& catalog, const schema::Table& table,
                            BytesView partition) = 0;
};

/// What a write does for the views of its table.
struct Upkeep {
  Result<> add(Edit& edit, const Catalog& catalog, const schema::Table& table, BytesView partition) const;
  Result<> add_timers(store::Batch& batch, const schema::Table& ledger, BytesView partition) const;

  const Clock& clock;
  InlineViews* inline_views = nullptr;
};

}  // namespace sibila::replica

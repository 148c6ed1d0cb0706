#include "views/inline_keeper.h"

#include "replica/apply.h"
#include "replica/encoding.h"
#include "replica/row_change.h"
#include "views/publication.h"

namespace sibila::views {
namespace {

std::optional<model::RowCopy> copy_of(const std::optional<model::RowCopy>& row) {
  return row ? std::optional<model::RowCopy>(row->view()) : std::nullopt;
}

void add_changes(Changes& changes, const Publication& publication, const Derivation& before,
                 const Derivation& after) {
  const Intent intent = Intent::of(after);
  if (!intent.is_empty()) publication.record(changes, intent);
  publication.publish(changes, after, before.key == after.key);
  if (!before.key || before.key == after.key) return;
  const Placement stale{0, *before.key};
  publication.withdraw(changes, stale);
  publication.forget(changes, stale);
}

}  // namespace

Result<bool> InlineKeeper::keep(replica::Edit& edit, const replica::Catalog& catalog,
                                const schema::Table& table, BytesView partition) {
  const PlansPtr plans = plans_.of(catalog.schema);
  const KeptView* ledgers_view = table.is_ledger() ? plans->find(table.generation) : nullptr;
  const schema::Generation source =
      ledgers_view != nullptr ? ledgers_view->first_table().generation : table.generation;
  if (!plans->keeps_inline(source)) return false;
  store::BatchReader reader(partition);
  SIBILA_CHECK(reader.next_partition());
  store::Snapshot& snapshot = *TRY(edit.lock(source, reader.partition()));
  if (table.is_ledger()) return false;

  const replica::Note note = TRY(replica::note_of(table, partition, *catalog.schema));
  if (!std::ranges::all_of(note.slices,
                           [&](const model::Slice& slice) { return replica::is_one_row(table, slice); }))
    return false;
  const Seconds now = clock_.now_seconds();
  // The one below it is for its deletions, and must be above every earlier version too.
  clock_.next_timestamp();
  const Timestamp version = clock_.next_timestamp();
  const replica::Patch written = TRY(replica::decode_patch(partition));
  for (const model::Slice& slice : note.slices) {
    const RowKey row{note.partition_key, slice.start};
    const replica::RowChange change =
        TRY(replica::change_of_row(snapshot, table, *written.begin(), row.clustering, now));
    for (const KeptView* view : plans->reading(source)) {
      const Derivation before(*view, copy_of(change.before), now);
      const Derivation after(*view, copy_of(change.after), now);
      Changes changes(now);
      add_changes(changes, {*view, row, version}, before, after);
      store::Batch encoded;
      replica::encode_mutations(encoded, changes.mutations());
      TRY(replica::apply_mutations(edit, catalog, {clock_}, encoded.bytes, {}));
    }
  }
  // A floor that the round has already noted may be below the version.
  edit.batch.clock = std::max(edit.batch.clock, version);
  return true;
}

}  // namespace sibila::views

#include "replica/row_change.h"

#include "replica/excerpt.h"

namespace sibila::replica {

Result<RowChange> change_of_row(store::Snapshot& snapshot, const schema::Table& table,
                                const Patch::value_type& written, BytesView clustering_key, Seconds now) {
  const Bytes place = row_place(clustering_key);
  Patch stored;
  TRY(add_row_state(snapshot, written.first + place, stored));
  Patch::value_type& state = *stored.begin();
  RowChange change;
  if (!state.second.records.empty()) change.before = TRY(live_row(table, state, clustering_key, now, true));

  if (const Timestamp deleted_at = written.second.deletions.deleted_at(place);
      deleted_at != store::kNoTimestamp)
    state.second.deletions.add(place, model::after_prefix(place), {deleted_at, now});
  const auto& records = written.second.records;
  for (auto record = records.lower_bound(place); record != records.end() && record->first.starts_with(place);
       ++record)
    TRY(state.second.merge_record(record->first, record->second));
  change.after = TRY(live_row(table, state, clustering_key, now, true));
  return change;
}

}  // namespace sibila::replica

#include "views/publication.h"

#include "query/view/source_times.h"
#include "schema/ledger.h"
#include "store/checksum.h"
#include "store/place.h"
#include "views/partial.h"

namespace sibila::views {
namespace {

LedgerKey record_key(const RowKey& row, Bytes entry) {
  return {row.partition, subject_of(Subject::kRecord, row.clustering), std::move(entry)};
}

LedgerKey joined_key(const Placement& parent, const RowKey& row) {
  LedgerKey key{parent.key.partition, joined_subject(parent.source, parent.key.clustering)};
  append_row_key(key.entry, row);
  return key;
}

void clear_other_columns(Changes& changes, model::RowWrite& row, const schema::Table& view) {
  for (const schema::Column& column : view.regulars()) {
    if (column.type->is_multi_cell() ||
        std::ranges::count(row.cells, column.id, &model::CellWrite::column) == 0)
      changes.clear_column(row, column);
  }
}

}  // namespace

Result<Placement> Placement::decode(BytesView entry) {
  if (entry.empty()) return store::damaged("ledger");
  return Placement{static_cast<unsigned char>(entry.front()), TRY(decode_row_key(entry.substr(1)))};
}

Bytes Placement::encode() const {
  Bytes entry(1, static_cast<char>(source));
  append_row_key(entry, key);
  return entry;
}

Placements placements_of(const Derivation& derived) {
  Placements placements;
  if (derived.key) placements.push_back({0, *derived.key});
  for (std::size_t i = 0; i < derived.parents.size(); ++i) {
    if (const std::optional<RowKey>& parent = derived.parents[i]) placements.push_back({i + 1, *parent});
  }
  return placements;
}

Intent Intent::of(const Derivation& derived) {
  Intent intent{placements_of(derived), derived.due};
  if (!intent.is_empty()) intent.lasts_until = derived.source_expires_at();
  return intent;
}

void Publication::record(Changes& changes, const Intent& intent) const {
  const Seconds expires_at = ledger_expiry(intent.lasts_until, version);
  // With nothing to place, an empty entry holds the version.
  const Bytes first_entry = intent.placements.empty() ? Bytes() : intent.placements.front().encode();
  model::RowWrite& first = put_in_ledger(changes, view, record_key(row, first_entry), version, expires_at);
  if (intent.due != model::kNeverExpires)
    changes.put_cell(first, schema::kLedgerDue, std::nullopt, changes.keep(big_endian(intent.due)),
                     expires_at);
  for (const Placement& placement : intent.placements) {
    if (&placement != &intent.placements.front())
      put_in_ledger(changes, view, record_key(row, placement.encode()), version, expires_at);
    if (!placement.is_in_view())
      put_in_ledger(changes, view, joined_key(placement, row), version, expires_at);
  }
}

void Publication::publish(Changes& changes, const Derivation& derived, bool replaces) const {
  if (!derived.key) return;
  if (view.plan.has_totals) {
    put_in_ledger(changes, view, member_key(*derived.key, row), version, derived.expires_at,
                  encode_member(view, derived));
    return;
  }
  model::RowWrite& written =
      changes.put_row(view.table, derived.key->partition, {derived.key->clustering, derived.originals},
                      version, derived.expires_at);
  written.cells.reserve(derived.cells.size() + 1);
  query::SourceTimesWriter times;
  for (const auto& [cell, expires_at, output] : derived.cells) {
    const bool is_element = view.columns[output]->type->is_multi_cell();
    changes.put_cell(written, cell.column, is_element ? std::optional(cell.element) : std::nullopt,
                     cell.value, expires_at);
    times.add(cell, expires_at);
  }
  if (!derived.cells.empty()) {
    changes.put_cell(written, view.table->view.value().source_times, std::nullopt,
                     changes.keep(std::move(times).finish()), derived.expires_at);
  }
  if (replaces) clear_other_columns(changes, written, *view.table);
}

void Publication::withdraw(Changes& changes, const Placement& stale) const {
  if (!stale.is_in_view()) return erase_in_ledger(changes, view, joined_key(stale, row), version);
  if (view.plan.has_totals) return erase_in_ledger(changes, view, member_key(stale.key, row), version);
  changes.erase_row(view.table, stale.key.partition, stale.key.clustering, version);
}

void Publication::forget(Changes& changes, const Placement& stale) const {
  erase_in_ledger(changes, view, record_key(row, stale.encode()), version);
}

std::uint64_t member_hash(const RowKey& row) {
  return store::checksum(row.clustering, store::checksum(row.partition));
}

LedgerKey member_key(const RowKey& group, const RowKey& row) {
  LedgerKey key{group.partition, subject_of(Subject::kMember, group.clustering),
                big_endian(member_hash(row))};
  append_row_key(key.entry, row);
  return key;
}

}  // namespace sibila::views

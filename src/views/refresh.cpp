// A refresh of a row takes no lock and has no leader:
//
//     1. Read the row's record in the ledger, and choose a version above all that are there.
//     2. Record, under that version, where the row is about to be published.
//     3. Read the row. If it does not belong where step 2 said, go back there with a higher version.
//     4. Publish it under that version, and delete it wherever else the record had it.
//     5. Work out the totals of those groups again. Then erase what was deleted from the record.
//
// **Once the last write to a row is on a quorum, a refresh that begins after that and ends leaves the view
// right for good.** Call that refresh R, and take any other that publishes:
//
// - If its step 2 ended before R's step 1, R has seen its version and its placement. So R's row replaces it,
//   or R deletes it, whichever of their writes arrives first.
// - Otherwise its step 3 came after the last write. It publishes what R does, and deletes only what R would.
//
// There is always such an R, since the replica that completes the quorum stores a note with the write.
//
// The record's highest version is never erased, as a refresh deletes only below its own. So it is also above
// every deletion in the view, and a row that returns to an earlier key is not hidden there.
#include "views/refresh.h"

#include "views/publication.h"
#include "views/totals.h"

namespace sibila::views {
namespace {

using namespace std::chrono_literals;

/// A write that is slower than this could arrive after the deletion that should hide it has been purged.
constexpr Duration kLongestRefresh = 20s;
static_assert(kLongestRefresh < std::chrono::seconds(schema::kLeastDerivedGrace) / 2);
/// A row that has moved this often meanwhile is left to the notes of those writes.
constexpr int kMostTries = 8;

/// What the ledger has of a row.
struct Record {
  bool has(const Placement& placement) const { return std::ranges::count(placements, placement) > 0; }

  void add(const Intent& intent, Timestamp version) {
    for (const Placement& placement : intent.placements) {
      if (!has(placement)) placements.push_back(placement);
    }
    lasts_until = std::max(lasts_until, intent.lasts_until);
    latest = version;
  }

  /// Whether the placement is of an earlier row with this key, which had expired before this one was written.
  bool is_of_earlier_row(const Placement& placement, const Derivation& derived) const {
    const auto end = ends.find(placement);
    return end != ends.end() && derived.has_source_row() &&
           end->second <= derived.source_written_at() / kMicrosPerSecond;
  }

  Placements placements;
  /// Only for totals that outlive their rows: when the row that was published there expires.
  std::map<Placement, Seconds> ends;
  Seconds lasts_until = 0;
  Timestamp latest = 0;
};

/// One row's refresh of one view.
class RowRefresh {
 public:
  RowRefresh(Tables& tables, const KeptView& view, const RowKey& row)
      : tables_(tables), view_(view), row_(row) {}

  /// Steps 1 to 4.
  Async<> publish(const replica::Patch::value_type* written) {
    const Duration began = tables_.runtime.now();
    co_await read_record();
    std::optional<Derivation> derived = co_await guess(written);
    if (!derived) derived = co_await tables_.derive(view_, row_);
    for (int tries = 0; tries < kMostTries; ++tries) {
      if (needs_nothing(*derived)) co_return {};
      Intent intent = Intent::of(*derived);
      // Until step 4 has ended, the view may hold a row that lives as long as the record said.
      if (!view_.outlives_rows()) intent.lasts_until = std::max(intent.lasts_until, record_.lasts_until);
      const Publication publication{view_, row_, tables_.version_above(record_.latest)};
      Changes recording(tables_.now());
      publication.record(recording, intent);
      co_await tables_.write(recording);

      derived = co_await tables_.derive(view_, row_);
      if (intent.covers(Intent::of(*derived))) {
        co_await check_publishable(tables_, view_, began);
        co_return co_await write_view(publication, *derived).attempt();
      }
      record_.add(intent, publication.version);
    }
    co_return fail(ErrorCode::kOverloaded, "A row changes faster than its views can follow");
  }

  void list_groups(Groups& groups) const {
    for (const Placements* placements : {&published_.placements, &stale_}) {
      for (const Placement& placement : *placements) {
        if (placement.is_in_view()) groups[placement.key].push_back(member_hash(row_));
      }
    }
  }

  bool needs_tidying() const { return !stale_.empty() || is_record_too_lasting(); }

  /// The end of step 5.
  Async<> tidy() const {
    Changes changes(tables_.now());
    for (const Placement& placement : stale_) Publication{view_, row_, version_}.forget(changes, placement);
    if (is_record_too_lasting()) Publication{view_, row_, version_ + 1}.record(changes, published_);
    co_return co_await tables_.write(changes).attempt();
  }

 private:
  Async<> read_record() {
    model::Read read = read_of_subject(view_, row_.partition, subject_of(Subject::kRecord, row_.clustering));
    read.shows_markers = true;
    for (const model::RowCopy& entry : co_await tables_.read(std::move(read), SIZE_MAX)) {
      // Every cell is written with a marker, and that comes last.
      const model::CellView& marker = entry.view().cells.back();
      record_.latest = std::max(record_.latest, marker.timestamp);
      if (entry_in(entry.view()).empty()) continue;
      record_.placements.push_back(co_await Placement::decode(entry_in(entry.view())));
      const bool expires = marker.expires_at != model::kNeverExpires;
      const Seconds end = marker.expires_at - (expires ? kLedgerMargin : 0);
      record_.lasts_until = std::max(record_.lasts_until, end);
      if (view_.outlives_rows() && record_.placements.back().is_in_view())
        record_.ends[record_.placements.back()] = end;
    }
    co_return {};
  }

  /// Most writes have all that the view's key is made of.
  Result<std::optional<Derivation>> guess(const replica::Patch::value_type* written) const {
    if (written == nullptr || view_.plan.sources.size() > 1) return std::nullopt;
    const Seconds now = tables_.now();
    Derivation derived(
        view_, TRY(replica::live_row(view_.first_table(), *written, row_.clustering, now, true)), now);
    return derived.key ? std::optional(std::move(derived)) : std::nullopt;
  }

  bool needs_nothing(const Derivation& derived) const {
    if (!Intent::of(derived).is_empty()) return false;
    const bool has_expired = !derived.has_source_row() && record_.lasts_until <= tables_.now();
    return record_.placements.empty() || (has_expired && view_.outlives_rows());
  }

  Async<> write_view(const Publication& publication, const Derivation& derived) {
    version_ = publication.version;
    published_ = Intent::of(derived);
    Changes changes(tables_.now());
    publication.publish(changes, derived, derived.key && record_.has({0, *derived.key}));
    for (const Placement& placement : record_.placements) {
      if (std::ranges::count(published_.placements, placement) > 0) continue;
      if (!record_.is_of_earlier_row(placement, derived)) publication.withdraw(changes, placement);
      stale_.push_back(placement);
    }
    co_return co_await tables_.write(changes).attempt();
  }

  /// As when a row that lived for ever has been given a TTL.
  bool is_record_too_lasting() const {
    return version_ != 0 && record_.lasts_until > ledger_expiry(published_.lasts_until, version_);
  }

  Tables& tables_;
  const KeptView& view_;
  const RowKey& row_;
  Record record_;
  // Of step 4, if it came to that.
  Timestamp version_ = 0;
  Intent published_;
  Placements stale_;
};

}  // namespace

Result<> check_publishable(const Tables& tables, const KeptView& view, Duration began) {
  if (tables.runtime.now() - began > kLongestRefresh)
    return fail(ErrorCode::kTimeout, "A refresh took too long");
  const schema::TablePtr current =
      tables.foundation.backend.schema()->find_table(view.table->keyspace, view.table->name);
  if (current && current->next_column_id == view.table->next_column_id) return {};
  return fail(ErrorCode::kBootstrapping, "The view has been altered during a refresh");
}

Async<> refresh_rows(Tables& tables, const KeptView& view, std::span<const RowKey> rows,
                     const replica::Patch::value_type* written) {
  while (!rows.empty()) {
    std::vector<RowRefresh> refreshes;
    for (; !rows.empty() && refreshes.size() < kRowsAtOnce; rows = rows.subspan(1))
      refreshes.emplace_back(tables, view, rows.front());
    std::vector<Async<>> publishing;
    for (RowRefresh& refresh : refreshes) publishing.push_back(refresh.publish(written));
    co_await tables.run_all(std::move(publishing));

    if (view.plan.has_totals) {
      Groups groups;
      for (const RowRefresh& refresh : refreshes) refresh.list_groups(groups);
      co_await refresh_totals(tables, view, groups);
    }
    std::vector<Async<>> tidying;
    for (const RowRefresh& refresh : refreshes) {
      if (refresh.needs_tidying()) tidying.push_back(refresh.tidy());
    }
    if (!tidying.empty()) co_await tables.run_all(std::move(tidying));
  }
  co_return {};
}

}  // namespace sibila::views

#include "views/note_work.h"

#include "views/ledger.h"
#include "views/refresh.h"

namespace sibila::views {
namespace {

constexpr std::size_t kRowsOfLargeNote = 1000;
constexpr std::size_t kRowsListedAtOnce = 4 * kRowsAtOnce;

Result<RowKey> recorded_row(const model::RowView& entry) {
  return RowKey{Bytes(entry.partition_key), Bytes(subject_in(entry).substr(1))};
}

Result<RowKey> joined_row(const model::RowView& entry) {
  return decode_row_key(entry_in(entry));
}

}  // namespace

Async<> NoteWork::run(const replica::Note& note) {
  if (const KeptView* view = plans.find(note.table))
    co_return co_await refresh_due_row(*view, note).attempt();
  std::vector<Async<>> refreshing;
  for (const KeptView* view : plans.reading(note.table)) {
    for (std::size_t source = 0; source < view->plan.sources.size(); ++source) {
      if (view->plan.sources[source].table->generation != note.table) continue;
      refreshing.push_back(source == 0 ? refresh_own_rows(*view, note)
                                       : refresh_joined_rows(*view, source, note));
    }
  }
  co_return co_await tables.run_all(std::move(refreshing)).attempt();
}

// Of the rows in a deleted range, the ledger lists those that were published.
Async<> NoteWork::refresh_own_rows(const KeptView& view, const replica::Note& note) {
  std::vector<RowKey> rows;
  for (const model::Slice& slice : note.slices) {
    if (replica::is_one_row(view.first_table(), slice)) {
      rows.push_back({note.partition_key, slice.start});
      continue;
    }
    // It may leave a row's later cells, and with those alone the row may come into the view.
    model::Read survivors{.table = view.plan.sources.front().table,
                          .partitions = model::PartitionKeys{note.partition_key},
                          .slices = {slice}};
    co_await refresh_listed(view, std::move(survivors),
                            [](const model::RowView& row) -> Result<RowKey> { return key_of(row); });
    co_await refresh_listed(
        view,
        read_of_subjects(view, note.partition_key, subject_of(Subject::kRecord, slice.start),
                         subject_of(Subject::kRecord, slice.end)),
        recorded_row);
  }
  co_return co_await refresh_rows(tables, view, rows, written).attempt();
}

// A refresh lists its row under a joined one before it reads that. So either it is listed here, or it will
// read what this note is about.
Async<> NoteWork::refresh_joined_rows(const KeptView& view, std::size_t source, const replica::Note& note) {
  for (const model::Slice& slice : note.slices) {
    co_await refresh_listed(view,
                            read_of_subjects(view, note.partition_key, joined_subject(source, slice.start),
                                             joined_subject(source, slice.end)),
                            joined_row);
  }
  co_return {};
}

Async<> NoteWork::refresh_due_row(const KeptView& view, const replica::Note& note) {
  std::vector<RowKey> rows;
  for (const model::Slice& slice : note.slices)
    rows.push_back({note.partition_key, (co_await subject_in(view, slice.start)).substr(1)});
  co_return co_await refresh_rows(tables, view, rows).attempt();
}

Async<> NoteWork::refresh_listed(const KeptView& view, model::Read listing,
                                 Result<RowKey> (*name)(const model::RowView&)) {
  const model::Projection keys_only;
  listing.projection = &keys_only;
  while (true) {
    const Rows page = co_await tables.read(listing, kRowsListedAtOnce);
    rows_found += page.size();
    if (rows_found > kRowsOfLargeNote) on_large();
    std::vector<RowKey> rows;
    for (const model::RowCopy& listed : page) {
      RowKey row = co_await name(listed.view());
      if (rows.empty() || rows.back() != row) rows.push_back(std::move(row));
    }
    co_await refresh_rows(tables, view, rows);
    if (page.size() < kRowsListedAtOnce) co_return {};
    continue_after(listing, page.back().view());
  }
}

}  // namespace sibila::views

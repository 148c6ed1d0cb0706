#include "store/compaction/rewriter.h"

#include "store/memtable/memtable.h"

namespace sibila::store {

Snapshot snapshot_of(SegmentFiles& files, TableId table, Runs runs, std::shared_ptr<Memtable> memtable) {
  Version version{.frozen = std::move(memtable)};
  version.tables[table] = std::make_shared<const Runs>(std::move(runs));
  return {std::make_shared<const Version>(std::move(version)),
          std::numeric_limits<Sequence>::max(),
          &files,
          {.is_worth_caching = false}};
}

Rewriter::Rewriter(Snapshot& inputs, Snapshot& whole, const Task& task)
    : task_(task),
      overlap_(whole, *inputs.version, task.table),
      pruner_(task.retention, overlap_),
      rows_(inputs, task.table),
      deletions_(inputs, task.table) {}

Result<> Rewriter::open() {
  TRY(rows_.open(kFirstKey, kLastKey));
  if (!rows_.deletions().empty()) {
    TRY(deletions_.open(kFirstKey, kLastKey));
    has_fragment_ = TRY(deletions_.deletions().next_fragment(kFirstKey, fragment_));
  }
  find_next_partition();
  return {};
}

void Rewriter::find_next_partition() {
  if (!rows_.is_valid() && !has_fragment_) return next_.reset();
  const bool is_of_row = rows_.is_valid() && (!has_fragment_ || rows_.key() < fragment_.start.key());
  if (!next_) next_.emplace();
  *next_ = (is_of_row ? rows_.key() : fragment_.start.key()).with({});
}

Result<> Rewriter::check_cancelled() const {
  if (task_.is_cancelled != nullptr && task_.is_cancelled->load(std::memory_order_relaxed)) [[unlikely]]
    return fail(ErrorCode::kIo, "The store is closing");
  return {};
}

Result<bool> Rewriter::copy_page(SegmentWriter& segment, const Cursor::PageAhead& ahead) {
  if (!task_.dropped.empty() || !segment.is_worth_copying(ahead.segment, ahead.page, ahead.rival))
    return false;
  const std::optional<WholePage> page = WholePage::of(ahead.page);
  if (!page || ahead.rival <= page->last_key() || !pruner_.keeps_all_of(*page)) return false;
  // The deletions of the current partition and of all later ones are yet to be written.
  if (has_fragment_ && compare_partitions(fragment_.start.key(), page->last_key()) <= 0) return false;
  TRY(segment.add_page(*page));
  *next_ = page->last_key().with({});
  TRY(rows_.pass_page());
  return true;
}

Result<> Rewriter::write_rows(SegmentWriter& segment, bool is_dropped) {
  while (rows_.is_valid() && same_partition(rows_.key(), next_->key())) {
    TRY(check_cancelled());
    if (const auto ahead = rows_.page_ahead(); ahead && TRY(copy_page(segment, *ahead))) continue;
    if (!is_dropped) {
      Record& record = *TRY(rows_.record());
      TRY(pruner_.prune(rows_.key(), record));
      if (const Pruner::EmptyRow* row = pruner_.take_empty_row())
        TRY(segment.add_row(row->key.key(), {.originals = row->originals}));
      if (!record.empty()) TRY(segment.add_row(rows_.key(), record));
    }
    TRY(rows_.next());
  }
  return {};
}

Result<> Rewriter::write_deletions(SegmentWriter& segment, bool is_dropped) {
  const Key partition = next_->key();
  const auto is_here = [&] { return has_fragment_ && same_partition(fragment_.start.key(), partition); };
  while (is_here()) {
    TRY(check_cancelled());
    // Merging cuts a deletion wherever another one starts or ends, so its pieces are joined again.
    Fragment joined = fragment_;
    do {
      joined.end = fragment_.end;
      has_fragment_ = TRY(deletions_.deletions().next_fragment(joined.end_key(), fragment_));
    } while (is_here() && fragment_.start.suffix == joined.end && fragment_.deletion == joined.deletion);
    if (!is_dropped && !TRY(pruner_.can_purge(joined))) TRY(segment.add_deletion(joined));
  }
  return {};
}

Result<> Rewriter::write_some(SegmentWriter& segment, std::uint64_t bytes) {
  while (next_ && segment.size() < bytes) {
    const ring::Token token = next_->token;
    if (task_.prefetched != nullptr && prefetched_through_ < token)
      prefetched_through_ = task_.prefetched->prefetch_stripe(token);
    const bool is_dropped = std::ranges::any_of(
        task_.dropped, [&](const model::TokenRange& range) { return range.contains(token); });
    TRY(write_rows(segment, is_dropped));
    TRY(write_deletions(segment, is_dropped));
    find_next_partition();
  }
  return {};
}

}  // namespace sibila::store

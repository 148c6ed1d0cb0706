#include "store/compaction/rewriter.h"

#include "base/worker.h"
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

/// The same thread may flush, and writers wait for that.
void Rewriter::give_way_if_dropping() const {
  if (!task_.dropped.empty()) give_way();
}

Result<bool> Rewriter::copy_page(SegmentWriter& segment, const Cursor::PageAhead& ahead) {
  if (!segment.is_worth_copying(ahead.segment, ahead.page, ahead.rival)) return false;
  const std::optional<WholePage> page = WholePage::of(ahead.page);
  if (!page || ahead.rival <= page->last_key() || !pruner_.keeps_all_of(*page)) return false;
  if (dropped_among({next_->token, page->last_key().token}) != nullptr) return false;
  // The deletions of the current partition and of all later ones are yet to be written.
  if (has_fragment_ && compare_partitions(fragment_.start.key(), page->last_key()) <= 0) return false;
  give_way_if_dropping();
  TRY(segment.add_page(*page));
  *next_ = page->last_key().with({});
  TRY(rows_.pass_page());
  return true;
}

Result<> Rewriter::write_rows(SegmentWriter& segment) {
  while (rows_.is_valid() && same_partition(rows_.key(), next_->key())) {
    TRY(check_cancelled());
    if (const auto ahead = rows_.page_ahead(); ahead && TRY(copy_page(segment, *ahead))) continue;
    Record& record = *TRY(rows_.record());
    TRY(pruner_.prune(rows_.key(), record));
    if (const Pruner::EmptyRow* row = pruner_.take_empty_row())
      TRY(segment.add_row(row->key.key(), {.originals = row->originals}));
    if (!record.empty()) TRY(segment.add_row(rows_.key(), record));
    TRY(rows_.next());
  }
  return {};
}

Result<> Rewriter::write_deletions(SegmentWriter& segment) {
  const Key partition = next_->key();
  while (has_fragment_ && same_partition(fragment_.start.key(), partition)) {
    TRY(check_cancelled());
    Fragment joined;
    has_fragment_ = TRY(deletions_.deletions().join_and_pass(fragment_, joined));
    if (!TRY(pruner_.can_purge(joined))) TRY(segment.add_deletion(joined));
  }
  return {};
}

const model::TokenRange* Rewriter::dropped_among(model::TokenRange tokens) const {
  const auto found = std::ranges::find_if(
      task_.dropped, [&](const model::TokenRange& range) { return range.overlaps(tokens); });
  return found != task_.dropped.end() ? &*found : nullptr;
}

Result<> Rewriter::pass_through(ring::Token last) {
  const Key end{.token = last, .ends_token = true};
  if (rows_.is_valid() && rows_.key() < end) TRY(rows_.seek(end));
  if (has_fragment_ && fragment_.start.key() < end)
    has_fragment_ = TRY(deletions_.deletions().next_fragment(end, fragment_));
  return {};
}

Result<> Rewriter::write_some(SegmentWriter& segment, std::uint64_t bytes) {
  while (next_ && segment.size() < bytes) {
    give_way_if_dropping();
    const ring::Token token = next_->token;
    if (task_.prefetched != nullptr && prefetched_through_ < token)
      prefetched_through_ = task_.prefetched->prefetch_stripe(token);
    if (const model::TokenRange* dropped = dropped_among({token, token})) {
      TRY(pass_through(dropped->last));
    } else {
      TRY(write_rows(segment));
      TRY(write_deletions(segment));
    }
    find_next_partition();
  }
  return {};
}

}  // namespace sibila::store

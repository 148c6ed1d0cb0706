#include "replica/chunk.h"

#include "base/worker.h"
#include "store/batch.h"
#include "store/compaction/pruner.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

/// A chunk also ends once it has passed over this many times its limit of entries.
constexpr std::size_t kPassedForEachEntry = 64;
constexpr std::size_t kRecordsInPiece = 128;

/// Walks the rows and the deletions side by side. A deletion is added once the rows have passed its end, so
/// the chunk can end at any row, and cut the one deletion that is open there.
class ChunkReader {
 public:
  ChunkReader(store::Snapshot& snapshot, const schema::TablePtr& table, const ChunkScope& scope)
      : snapshot_(snapshot),
        table_(*table),
        scope_(scope),
        retention_{table, scope.horizons.expired, scope.horizons.purge_before(*table)},
        rows_(snapshot, table->generation),
        deletions_(snapshot, table->generation) {}

  Result<Chunk> read() && {
    TRY(open());
    while (true) {
      const store::Key next = rows_.is_valid() ? rows_.key() : upper_.key();
      if (deletion_ && deletion_->end_key() <= next) {
        const store::Position end(deletion_->end_key());
        TRY(add_deletion());
        TRY(find_next_deletion());
        if (is_full()) return end_at(end.key());
      } else if (!rows_.is_valid() || is_full()) {
        return end_at(next);
      } else if (!TRY(take_page())) {
        TRY(take_record());
      }
    }
  }

 private:
  Result<> open() {
    const store::Position lower = TRY(position_of(table_.generation, scope_.keys.lower));
    upper_ = TRY(position_of(table_.generation, scope_.keys.upper));
    rows_.skip_pages_before(scope_.since);
    TRY(rows_.open(lower.key(), upper_.key()));
    if (rows_.deletions().empty()) return {};
    deletions_.skip_pages_before(scope_.since);
    TRY(deletions_.open(lower.key(), upper_.key()));
    has_piece_ = TRY(deletions_.deletions().next_fragment(lower.key(), piece_));
    return find_next_deletion();
  }

  bool is_full() const {
    return entries_ >= scope_.most_entries || batch_.bytes.size() + page_bytes_ >= scope_.most_bytes ||
           visited_ / kPassedForEachEntry >= scope_.most_entries;
  }

  Result<Chunk> end_at(const store::Key& end) {
    if (deletion_ && deletion_->start.key() < end) {
      deletion_->end = end.suffix;
      TRY(add_deletion());
    }
    return Chunk{std::move(batch_.bytes), std::move(pages_),
                 end < upper_.key() ? flat_key(table_.generation, end) : scope_.keys.upper};
  }

  Result<> find_next_deletion() {
    deletion_.reset();
    if (has_piece_) has_piece_ = TRY(deletions_.deletions().join_and_pass(piece_, deletion_.emplace()));
    return {};
  }

  Result<> add_deletion() {
    ++visited_;
    if (deletion_->deletion.timestamp < scope_.since || TRY(pruner_.can_purge(*deletion_))) return {};
    batch_.begin_partition(table_.generation, deletion_->start.partition);
    batch_.add_deletion(deletion_->start.suffix, deletion_->end, deletion_->deletion);
    batch_.end_partition();
    ++entries_;
    return {};
  }

  void add_record(const store::Key& key, const store::Record& record) {
    batch_.begin_partition(table_.generation, key.partition);
    batch_.add_record(key.suffix, record);
    batch_.end_partition();
    ++entries_;
  }

  /// False, and it does nothing, unless a page starts here that take_record() would give unchanged.
  Result<bool> take_page() {
    const auto ahead = scope_.takes_pages ? rows_.page_ahead() : std::nullopt;
    const auto page = ahead ? store::WholePage::of(ahead->page) : std::nullopt;
    if (!page || !pruner_.keeps_all_of(*page)) return false;
    const store::Key last = page->last_key();
    if (ahead->rival <= last || upper_.key() <= last || (deletion_ && deletion_->start.key() <= last))
      return false;
    give_way();
    pages_.push_back({batch_.bytes.size(), Bytes(page->bytes())});
    page_bytes_ += page->bytes().size();
    TRY(rows_.pass_page());
    return true;
  }

  Result<> take_record() {
    const store::Key& key = rows_.key();
    if (table_.has_multi_cell_columns) TRY(enter_row_of(key));
    if (++visited_ % kRecordsInPiece == 0) give_way();
    store::Record& record = *TRY(rows_.record());
    TRY(prune(key, record));
    if (const store::Pruner::EmptyRow* row = pruner_.take_empty_row())
      add_record(row->key.key(), {.originals = row->originals});
    if (!record.empty()) add_record(key, record);
    return rows_.next();
  }

  /// The pruner must see a row's record before its elements. The walk misses one that lies before the chunk,
  /// or in a page that it has passed.
  Result<> enter_row_of(const store::Key& key) {
    const store::Key row = key.with(TRY(place_in(table_, key.suffix)));
    if (row == row_.key()) return {};
    const bool may_have_missed_it = row_.suffix.empty() || scope_.since != store::kNoTimestamp;
    row_ = row;
    if (row == key || !may_have_missed_it) return {};
    store::Cursor lookup(snapshot_, table_.generation);
    TRY(lookup.open(row, store::Position::after(row).key()));
    return lookup.is_valid() ? prune(row, *TRY(lookup.record())) : Result<>();
  }

  Result<> prune(const store::Key& key, store::Record& record) {
    const auto is_earlier = [&](const model::Stamp& stamp) { return stamp.timestamp < scope_.since; };
    if (record.marker && is_earlier(*record.marker)) record.marker.reset();
    std::erase_if(record.cells, [&](const store::Cell& cell) { return is_earlier(cell.stamp); });
    return pruner_.prune(key, record);
  }

  store::Snapshot& snapshot_;
  const schema::Table& table_;
  const ChunkScope& scope_;
  const store::Retention retention_;
  /// The walk merges all that there is, so nothing outside it can need a tombstone.
  store::Snapshot nothing_else_{std::make_shared<const store::Version>()};
  store::Overlap overlap_{nothing_else_, *nothing_else_.version, table_.generation};
  store::Pruner pruner_{retention_, overlap_};
  store::Position upper_;

  store::Cursor rows_;
  store::Position row_;
  /// A cursor of its own, since it runs ahead of the rows.
  store::Cursor deletions_;
  /// The next one to be added, and the first piece of the one after it.
  std::optional<store::Fragment> deletion_;
  store::Fragment piece_;
  bool has_piece_ = false;

  store::Batch batch_;
  std::vector<Chunk::Page> pages_;
  std::size_t page_bytes_ = 0;
  std::size_t entries_ = 0;
  std::size_t visited_ = 0;
};

}  // namespace

Result<Chunk> read_chunk(store::Snapshot& snapshot, const schema::TablePtr& table, const ChunkScope& scope) {
  SIBILA_CHECK(!scope.takes_pages || scope.since == store::kNoTimestamp);
  snapshot.access.is_worth_caching = false;
  return ChunkReader(snapshot, table, scope).read();
}

}  // namespace sibila::replica

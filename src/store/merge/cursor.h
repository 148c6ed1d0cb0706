#pragma once

#include <optional>

#include <boost/container/small_vector.hpp>

#include "store/memtable/memtable_source.h"
#include "store/merge/deletions.h"
#include "store/segment/live_rows.h"
#include "store/version.h"

namespace sibila::store {

class RunSource;

/// Reads one table of a snapshot: each key once, with its versions merged and its deletions applied.
///
///     Cursor cursor(snapshot, table);
///     TRY(cursor.open(kFirstKey, kLastKey));
///     while (cursor.is_valid()) {
///       const Record& record = *TRY(cursor.record());
///       TRY(record.live_until() > now ? cursor.next() : cursor.pass_dead(now));
///     }
///
/// After a failure it must be opened again.
class Cursor {
 public:
  enum class Direction { kForwards, kBackwards };

  /// It must be attached before it is opened.
  Cursor();
  Cursor(Snapshot& snapshot, TableId table, const model::Projection* wanted = nullptr);
  ~Cursor();
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;

  /// Cells outside `wanted` may come without their values. It and the snapshot must last until detach(), or
  /// the cursor's end.
  void attach(Snapshot& snapshot, TableId table, const model::Projection* wanted = nullptr);
  /// Lets go of the snapshot and of its pages, and keeps its buffers for the next.
  void detach();

  /// From the next open() until detach(), it passes over the pages in which nothing has that write time or a
  /// later one. So it still gives every such cell and deletion, but of the older ones only some.
  void skip_pages_before(Timestamp written_since) { extent_.written_since = written_since; }

  /// Confines it to [lower, upper), and goes to the first key there. Going backwards starts at the last, and
  /// requires that both bounds are in one partition.
  Result<> open(const Key& lower, const Key& upper, Direction direction = Direction::kForwards);
  /// Goes to the first key from `target` on; backwards, to the last key before it. The target must lie within
  /// the bounds or on one, and must not point into the cursor.
  Result<> seek(const Key& target);

  bool is_valid() const { return ties_ != 0; }

  // These four require that it is valid. What they give lasts until it moves.

  const Key& key() const { return order_.front()->key; }
  /// It is empty if deletions hide all of it. The caller may change it, and must ask only once for each key.
  Result<Record*> record();
  Result<> next();
  /// As next(), from an entry that no reader at `now` or later could ever see. After a few of those in a row
  /// it jumps over others with nothing live, and it remembers the stretch for later readers.
  Result<> pass_dead(Seconds now);

  /// A shorter way through the live rows that one page or one memtable holds alone, for a table whose rows
  /// have one entry each. It loads up to `most` of them, and maybe none, from the current one to `bound` in
  /// the same partition. They last until it moves on from them.
  Result<> load_live_rows(Seconds now, BytesView bound, std::size_t most, LiveRows& rows);
  /// Goes to that one of the rows that it has just loaded.
  void move_to_nth_row(std::size_t index);

  /// How often pass_dead() has jumped.
  std::size_t jumps() const { return jumps_; }
  /// The sum of Record::weight() over the current key's versions. Call it before record().
  Result<std::size_t> weight_of_versions();
  /// Those that overlap the bounds. They are not cut to fit.
  Deletions& deletions() { return deletions_; }

  /// For those who copy pages, going forwards through many partitions. If the current key is the first of a
  /// page and has no other version: that page, and the least key that any other source has left. It lasts
  /// until it moves.
  struct PageAhead {
    const Segment& segment;
    const Page& page;
    Key rival;
  };
  std::optional<PageAhead> page_ahead() const;
  /// Goes past that page, all of which must lie before the rival.
  Result<> pass_page();

 private:
  /// Dead entries that have been passed one after another.
  struct DeadStretch {
    std::size_t entries = 0;
    std::size_t next_skip_at = 0;
    /// Forwards it is [start, reached]; backwards, [reached, start).
    bool has_start = false;
    /// Whether it starts where a gap ends.
    bool follows_gap = false;
    Position start;
    Position reached;
    Seconds now = kNeverLive;
  };

  /// In the cursor's direction.
  std::strong_ordering compare(const Source& a, const Source& b) const;
  bool is_past_end(const Key& key) const;
  Result<> add_sources();
  void remove_sources();
  Result<> seek_sources(const Key& target);
  /// Puts the first of `order_`, which has moved, in its place.
  void reorder_first();
  /// Makes the first of `order_` an entry within the bounds, and counts its ties.
  Result<> find_current();
  Result<> advance();
  /// How far in the current partition the first source has no rival and no deletion, and at most `bound`.
  /// Forwards it is the first suffix that may have one; backwards, the last that has none.
  Result<BytesView> find_unmerged_limit(BytesView bound);

  /// As seek(), but the dead stretch goes on, and the target may lie beyond the bounds.
  Result<> jump(const Key& target);
  Result<bool> jump_gap();
  /// Goes on to the last of the entries that a page of deletions is seen to hide, if there are any.
  void pass_deleted();
  Result<> skip_by_summaries();
  /// Remembers it as a gap if it is long, or if it `joins_gaps`.
  void end_dead_stretch(bool joins_gaps = false);

  Snapshot* snapshot_ = nullptr;
  Extent extent_;
  std::optional<MemtableSource> active_;
  std::optional<MemtableSource> frozen_;
  /// The first `runs_used_` are attached, and the others wait to be used again.
  std::vector<std::unique_ptr<RunSource>> runs_;
  std::size_t runs_used_ = 0;
  boost::container::small_vector<Source*, 8> sources_;
  /// The valid sources, by their keys. The first `ties_` are at the current key.
  boost::container::small_vector<Source*, 8> order_;
  std::size_t ties_ = 0;
  Deletions deletions_;
  Record record_;
  Record version_;
  Fragment next_deletion_;
  Bytes limit_;
  DeadStretch dead_;
  std::size_t jumps_ = 0;
};

}  // namespace sibila::store

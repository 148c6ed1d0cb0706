#pragma once

#include "base/clock.h"
#include "tools/copy/catalog.h"
#include "tools/copy/work.h"
#include "tools/paged_scan.h"
#include "types/type.h"

namespace sibila::tools::copy {

struct Stamp {
  Timestamp written = 0;
  std::int32_t ttl = 0;  ///< What was left when it was read; 0 for ever.

  bool operator==(const Stamp&) const = default;
};

struct Cell {
  std::size_t column = 0;
  std::size_t field = 0;  ///< Of a user type.
  BytesView key;          ///< Of a map's entry.
  BytesView value;        ///< Or the element of a list or a set.
  Stamp stamp;            ///< Zeros, for a counter.
};

/// A row, or the static columns of a partition.
struct Entry {
  ring::Token token = 0;
  bool is_static = false;
  std::vector<BytesView> key;
  std::vector<Cell> cells;  ///< By column, and then in the order of its elements.
  /// Stands in for the times that CQL does not show, such as those of the marker that INSERT leaves. It is no
  /// newer than any cell, so that it outlives no deletion that they do not; and it expires with the last.
  /// In a row with only a key, it has the write time 0, and the true TTL if that can be found.
  Stamp marker;
};

/// Bound to the markers of Table::where().
Bytes encode_key(const Entry& entry);

struct Page {
  Rows rows;                   ///< What the entries point into.
  std::vector<Entry> entries;  ///< In the order of the table; statics come once, before their rows.
  std::chrono::steady_clock::time_point read_at;

  const types::Type& type_of(std::size_t column) const;
  std::int32_t age_seconds() const;
};

/// Takes the first cell off `cells`, with those after it that have the same `member`.
template <typename Member>
std::span<const Cell> take_run(std::span<const Cell>& cells, Member Cell::* member) {
  const auto end =
      std::ranges::find_if(cells, [&](const Cell& cell) { return cell.*member != cells[0].*member; });
  const std::span<const Cell> run(cells.begin(), end);
  cells = cells.subspan(run.size());
  return run;
}

/// One side's table, ready to be read by any thread. The side and the table must outlive it.
struct Readable {
  const Side& side;
  const Table& table;
  bool guesses_element_times = false;
  Prepared select;
  /// Finds a row by its key. Empty if the TTLs of rows with only a key have to be guessed.
  std::optional<Prepared> find_row;
  /// Whether a read of several replicas may write back, as deleted, what has expired by the read's time.
  bool repairs_by_read_time = false;

  static Result<Readable> prepare(const Side& side, const Table& table, const Settings& settings);
  bool shows_times(const Column& column) const;
};

class RangeReader {
 public:
  RangeReader(const Readable& source, TokenRange range)
      : source_(source), scan_(source.side.session, source.select.bind(range.first, range.last)) {}

  /// It may have no entries, and yet not be the last.
  Result<Page> next();
  bool is_done() const { return scan_.is_done(); }

 private:
  Result<> add_entries(Page& page, std::size_t row);

  const Readable& source_;
  PagedScan scan_;
  std::vector<std::optional<Bytes>> partition_;  ///< The key of the last row.
};

}  // namespace sibila::tools::copy

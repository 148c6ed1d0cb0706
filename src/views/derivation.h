#pragma once

#include <boost/container/small_vector.hpp>

#include "views/plans.h"

namespace sibila::views {

/// Names a row of any table.
struct RowKey {
  auto operator<=>(const RowKey&) const = default;

  Bytes partition;
  Bytes clustering;
};

/// What a view's query makes of one row of its first table, at one second.
///
/// Cells expire, and nothing is written when they do. So it also works out what the query will make of the
/// row after each expiry. Mostly a cell or the whole row goes, which the view's own expiries can show. If
/// anything appears or changes instead, as with `coalesce` or IS NULL, the row is **due** for a refresh at
/// that second.
class Derivation {
 public:
  struct Cell {
    /// It has the view's column, and its source's times.
    model::CellView copied;
    /// When it leaves the view.
    Seconds expires_at = model::kNeverExpires;
    std::size_t output = 0;
  };

  /// `row` was read with its marker, at `now`. Nothing if it is not live.
  Derivation(const KeptView& view, std::optional<model::RowCopy> row, Seconds now);

  /// The number of the next table to join. Once all are joined, nothing, and the results below are set.
  std::optional<std::size_t> next_source() const;
  /// The row that is wanted of it. Nothing if its key has a null.
  const std::optional<RowKey>& next_key() const { return parents.back(); }
  void join(std::optional<model::RowCopy> parent);

  bool has_source_row() const { return rows_.front().has_value(); }
  /// The earliest write time in that row, which must be there.
  Timestamp source_written_at() const;
  Seconds source_expires_at() const { return source_ends_.front(); }

  /// For each joined table that has been reached, the key that was looked up.
  std::vector<std::optional<RowKey>> parents;
  /// Of the view's row, or of the group that it counts in. Nothing if the query leaves the row out.
  std::optional<RowKey> key;
  /// See model::Clustering.
  Bytes originals;
  /// Outside the key. With totals, what it adds to each.
  boost::container::small_vector<Cell, 8> cells;
  Seconds expires_at = model::kNeverExpires;
  Seconds due = model::kNeverExpires;

 private:
  /// The inputs at some second.
  struct Moment {
    model::RowView row() const { return {.cells = {cells.data(), cells.size()}}; }

    Seconds time = 0;
    /// A bit for each source that has a row.
    std::uint32_t present = 0;
    boost::container::small_vector<model::CellView, 8> cells;
  };

  void add_row(std::optional<model::RowCopy> row);
  void load_cells(Moment& moment) const;
  std::optional<RowKey> parent_key(std::size_t source, const Moment& moment) const;
  /// Nothing if the row would be joined to one that has not been read.
  std::optional<Moment> later_moment(Seconds time) const;
  std::optional<RowKey> view_key(const Moment& moment, Bytes& key_originals) const;
  bool is_computed(std::size_t output) const;
  void take_cells();
  std::vector<Seconds> expiries() const;
  /// Ends what has gone by then. False if that leaves something else than the query gives.
  bool age(const Moment& moment);
  void finish();

  const KeptView* view_;
  boost::container::small_vector<std::optional<model::RowCopy>, 1> rows_;
  boost::container::small_vector<Seconds, 1> source_ends_;
  Moment now_;
  /// By output. Moving the whole keeps the cells' views of them valid.
  std::vector<query::Value> computed_;
};

}  // namespace sibila::views

#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "model/clustering.h"
#include "model/filter.h"
#include "model/projection.h"
#include "model/row_view.h"
#include "ring/token.h"
#include "schema/table.h"
#include "sibila/consistency.h"

namespace sibila::model {

/// The partitions with tokens in [first, last], in the order of tokens and then of key bytes.
struct TokenRange {
  ring::Token first = std::numeric_limits<ring::Token>::min();
  ring::Token last = std::numeric_limits<ring::Token>::max();

  bool contains(ring::Token token) const { return first <= token && token <= last; }
  bool overlaps(const TokenRange& other) const { return first <= other.last && other.first <= last; }
};

/// Partitions by key, in the order given.
using PartitionKeys = std::vector<Bytes>;

/// Where an earlier read stopped. With PartitionKeys, it is in the first of them.
struct Position {
  Bytes partition_key;
  /// The read goes on past this row; with none, past the whole partition.
  std::optional<Bytes> clustering_key;
};

/// ORDER BY ... ANN OF: of the rows that a read would give, only those whose vectors are nearest, the nearest
/// first. A backend may miss a few, and then gives the next nearest.
struct Nearest {
  const schema::Index* index = nullptr;  ///< Of the read's table. It has a similarity.
  Bytes vector;                          ///< One that ann::Point takes.
  std::size_t count = 0;
  /// The read fails if its rows take more.
  std::size_t most_bytes = 0;
  /// If there are any, the rows must also lie in one of these, which ascend.
  std::vector<TokenRange> tokens;
};

struct Read {
  schema::TablePtr table;
  std::variant<PartitionKeys, TokenRange> partitions;
  std::vector<Slice> slices;  ///< Ascending, disjoint and not empty; there may be none.
  bool reversed = false;      ///< Within each partition.
  std::vector<Predicate> filter;
  /// Of `table`; it serves a predicate of `filter`. The rows and their order are as without it.
  const schema::Index* index = nullptr;
  /// Whether a partition with static cells and no live row in `slices` gives a static-only row, if that
  /// passes the filter. The partition that `after` is in never does.
  bool static_only_rows = false;
  /// Whether a row's live marker comes as its last cell, of kMarkerColumn.
  bool shows_markers = false;
  /// Null means every cell. It has all that `filter` tests, and must last as long as the Read.
  const Projection* projection = nullptr;
  std::optional<Position> after;
  /// It must last as long as the Read, which then has one partition or a range, and is not paged. The
  /// projection has its column.
  const Nearest* nearest = nullptr;
  /// About how many rows the sink will take: a hint, not a limit.
  std::size_t expected_rows = std::numeric_limits<std::size_t>::max();
  Seconds now = 0;
  Consistency consistency = Consistency::kOne;
};

struct RowBatch;

/// Takes a read's rows in order, on any thread.
class RowSink {
 public:
  enum class Next { kRow, kPartition, kStop };

  /// How far a sink got in a batch, and what it wants after the last row that it took.
  struct Taken {
    std::size_t rows = 0;
    Next next = Next::kRow;
  };

  virtual ~RowSink() = default;

  /// `row` is valid during the call only.
  virtual Next accept(const RowView& row) = 0;
  /// Calls accept() on each row in turn, for as long as that asks for the next. An override may be quicker,
  /// but must have the same effect. The batch is not empty, and is valid during the call only. If the
  /// projection needs no clustering, the rows have none.
  virtual Taken accept_batch(const RowBatch& batch);
};

/// Keeps up to `limit` rows.
class CopyingSink final : public RowSink {
 public:
  explicit CopyingSink(std::size_t limit) : limit_(limit) {}

  Next accept(const RowView& row) override {
    rows.emplace_back(row);
    return rows.size() < limit_ ? Next::kRow : Next::kStop;
  }

  std::vector<RowCopy> rows;

 private:
  std::size_t limit_;
};

}  // namespace sibila::model

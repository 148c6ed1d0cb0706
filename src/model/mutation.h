#pragma once

#include <cstdint>
#include <limits>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "model/clustering.h"
#include "schema/table.h"

namespace sibila::model {

inline constexpr Seconds kNeverExpires = std::numeric_limits<Seconds>::max();

/// When something was written, and how long it lives. It is dead from the second `expires_at` on.
struct Stamp {
  Timestamp timestamp = 0;
  std::int32_t ttl = 0;
  Seconds expires_at = kNeverExpires;
  /// In a cluster, for what had expired before it was written: the seconds from its expiry to the start of
  /// the round of repair that it was written in.
  std::uint32_t purge_delay = 0;

  /// When it counts as having died, for purging. Readers go by `expires_at`.
  Seconds death() const { return expires_at + purge_delay; }
  bool operator==(const Stamp&) const = default;
};

/// Hides all that it covers with a write time up to and including `timestamp`.
struct Deletion {
  Timestamp timestamp = 0;
  Seconds made_at = 0;

  auto operator<=>(const Deletion&) const = default;
};

/// The type that orders the elements of a multi-cell column: a set's element, a map's key, a list's opaque
/// position (blob), a user type's field number (smallint).
const types::TypePtr& element_type(const types::Type& column_type);

/// A Clustering and a Slice, in somebody else's memory.
struct ClusteringView {
  BytesView key;
  BytesView originals;
};

struct SliceView {
  BytesView start;
  BytesView end;
};

struct CellWrite {
  enum class Kind : std::uint8_t {
    kSet,
    kDelete,     ///< Of a simple cell or of one element. `stamp.expires_at` is when it was made.
    kClear,      ///< Of all elements of a multi-cell column; stamped likewise.
    kIncrement,  ///< Of a counter, by the bigint in `value`.
  };

  Kind kind = Kind::kSet;
  schema::ColumnId column = 0;
  std::optional<BytesView> element;  ///< A value of element_type(), in a multi-cell column.
  BytesView value;                   ///< Empty for a set's element.
  Stamp stamp;
};

struct RowWrite {
  bool is_static = false;
  ClusteringView clustering;
  std::optional<Stamp> marker;  ///< Left by INSERT: the row exists even without cells.
  std::optional<Deletion> deletion;
  std::pmr::vector<CellWrite> cells;  ///< In any order; two for one cell merge as any two versions do.
};

struct RangeDeletion {
  SliceView slice;  ///< Never covers the static row.
  Deletion deletion;
};

/// Changes to one partition. A row may appear more than once.
///
/// It owns no bytes: its values are still where the request has them. Whoever is given one encodes it before
/// returning, and keeps only that.
struct Mutation {
  const schema::TablePtr& table;
  BytesView partition_key;  ///< As it is hashed for the token.
  std::optional<Deletion> deletion;
  std::pmr::vector<RangeDeletion> ranges;
  std::pmr::vector<RowWrite> rows;
};
using Mutations = std::span<const Mutation>;

}  // namespace sibila::model

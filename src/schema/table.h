#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ann/similarity.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "schema/options.h"
#include "types/text_analysis.h"
#include "types/type.h"

namespace sibila::schema {

/// Names a column in stored rows. Only a dropped column that is added again takes an id that was used before.
using ColumnId = std::uint32_t;
/// Names the stored data of a table or an index. Never reused; DROP and TRUNCATE retire it.
using Generation = std::uint64_t;

enum class ColumnKind { kPartitionKey, kClustering, kStatic, kRegular };

struct Column {
  std::string name;
  types::TypePtr type;
  ColumnKind kind = ColumnKind::kRegular;
  ColumnId id = 0;
  std::size_t position = 0;  ///< Among the table's columns of the same kind.
  bool descending = false;

  bool is_key() const { return kind <= ColumnKind::kClustering; }
};

/// A drop deletes the column's cells up to its own write time, even those that arrive afterwards. Cells with
/// a later write time are kept, and show if the column is added again.
struct DroppedColumn {
  std::string name;
  types::TypePtr type;
  ColumnKind kind = ColumnKind::kRegular;
  Timestamp dropped_at = 0;
  /// Nothing for a drop made by Sibila 0.1.0, which deleted every cell and retired the id.
  std::optional<ColumnId> id;
};

/// What an index holds of its column: the whole value, or parts of a collection that is not frozen.
enum class IndexTarget { kValue, kKeys, kValues, kEntries };

struct Index {
  std::string name;
  ColumnId column = 0;
  IndexTarget target = IndexTarget::kValue;
  bool storage_attached = false;  ///< Spelled as SAI, so Cassandra lets it serve ranges.
  Generation generation = 0;
  std::map<std::string, std::string> options;

  /// Sets the three below, which are not stored.
  void read_options(const Column& indexed);
  types::TextAnalysis analysis;
  /// Only of an index for ORDER BY ... ANN OF, which serves nothing else.
  std::optional<ann::Similarity> similarity;
  bool favours_recall = false;
};

/// What clients may do with a table of a system keyspace. A user's table has the defaults.
struct SystemRules {
  enum class Audience {
    kGranted,     ///< Those who hold a permission on it.
    kEveryone,    ///< Reading it needs no permission.
    kSuperusers,  ///< No grant is enough.
  };

  Audience audience = Audience::kGranted;
  /// Whether an INSERT sets something going. No other write to a system keyspace is allowed.
  bool takes_inserts = false;
};

/// What makes a table a materialized view.
struct ViewDefinition {
  /// From SELECT up to PRIMARY KEY. Its tables are in the view's keyspace, which it does not name.
  std::string query;
  /// Their names, in the order of the query.
  std::vector<std::string> sources;
  /// Whether Cassandra takes it too.
  bool is_portable = false;
  /// Whether its totals go on counting the rows that have expired.
  bool outlives_rows = false;
  /// Until it has the rows that were there when it was made, it refuses reads.
  bool is_built = false;
  /// A column that no listing shows. See query/view/source_times.h.
  ColumnId source_times = 0;
};

/// In seconds. A view's deletions must outlast a slow refresh of their rows. See views/refresh.cpp.
inline constexpr std::int32_t kLeastDerivedGrace = 60;

struct Table {
  std::string keyspace;
  std::string name;
  Bytes id;  ///< A UUID.
  Generation generation = 0;
  /// In the order of SELECT *: partition key, clustering, then statics and the rest, each by name.
  std::vector<Column> columns;
  std::size_t partition_key_size = 0;
  std::size_t clustering_size = 0;
  std::size_t static_size = 0;
  bool has_multi_cell_columns = false;
  std::vector<DroppedColumn> dropped_columns;
  ColumnId next_column_id = 0;
  std::vector<Index> indexes;
  TableOptions options;
  std::optional<ViewDefinition> view;
  /// Of a ledger: its view's name.
  std::string ledger_of;
  /// The names of the views whose queries read it, from the oldest on.
  std::vector<std::string> dependent_views;
  SystemRules system_rules;  ///< Never stored: each node makes its own system tables.

  std::span<const Column> partition_key() const { return std::span(columns).first(partition_key_size); }
  std::span<const Column> clustering() const {
    return std::span(columns).subspan(partition_key_size, clustering_size);
  }
  std::span<const Column> statics() const {
    return std::span(columns).subspan(partition_key_size + clustering_size, static_size);
  }
  std::span<const Column> regulars() const {
    return std::span(columns).subspan(partition_key_size + clustering_size + static_size);
  }

  bool is_ledger() const { return !ledger_of.empty(); }
  /// Whether the database writes it, and not its users.
  bool is_derived() const { return view || is_ledger(); }
  /// The seconds for which what is dead must be kept.
  std::int32_t purge_grace() const {
    return is_derived() ? std::max(options.gc_grace_seconds, kLeastDerivedGrace) : options.gc_grace_seconds;
  }
  bool hides(const Column& column) const { return view && column.id == view->source_times; }

  /// Null if there is none.
  const Column* find_column(std::string_view column_name) const;
  const Column* find_column(ColumnId column_id) const;
  bool has_counters() const;
  /// Whether a drop has deleted the column's cell of that write time, so that it need not be kept.
  bool has_dropped(ColumnId column_id, Timestamp written_at) const;
  /// Whether the table has that column now, and no drop has deleted its cell of that write time.
  bool shows(ColumnId column_id, Timestamp written_at) const;

  /// Gives the column the next id, or the one that it had before a drop. Call arrange_columns() after the
  /// last.
  void add_column(Column column);
  /// Restores the order of `columns`, and all that follows from them. Key columns keep their order.
  void arrange_columns();
};
using TablePtr = std::shared_ptr<const Table>;

/// Whether a statement prepared for one would describe itself alike for the other: the same table, with
/// the same columns, types and indexes. Options and generations may differ.
bool same_shape(const Table& a, const Table& b);

}  // namespace sibila::schema

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/clock.h"
#include "sibila/consistency.h"
#include "types/type.h"

/// Statements and their results, as the native protocol has them. A request's views point into memory
/// that its sender owns, and are valid only during the call that takes the request.
namespace sibila::protocol {

struct BoundValue {
  enum class State : std::uint8_t { kSet, kNull, kUnset };

  BytesView bytes;
  State state = State::kSet;
};

struct QueryOptions {
  Consistency consistency = Consistency::kOne;
  Consistency serial_consistency = Consistency::kSerial;
  std::vector<BoundValue> values;
  std::vector<std::string_view> names;  ///< One for each value, or none.
  bool skip_metadata = false;
  std::int32_t page_size = 0;  ///< Zero or less: all rows at once.
  std::optional<BytesView> paging_state;
  std::optional<Timestamp> timestamp;
  std::string_view keyspace;   ///< From v5; overrides the connection's.
  std::optional<Seconds> now;  ///< From v5.
};

struct Query {
  std::string_view text;
  QueryOptions options;
};

struct Prepare {
  std::string_view text;
  std::string_view keyspace;
};

struct Execute {
  BytesView id;
  BytesView result_metadata_id;  ///< From v5.
  QueryOptions options;
};

struct Batch {
  enum class Kind : std::uint8_t { kLogged, kUnlogged, kCounter };

  struct Entry {
    bool prepared = false;
    BytesView text_or_id;
    std::vector<BoundValue> values;
  };

  Kind kind = Kind::kLogged;
  std::vector<Entry> entries;
  QueryOptions options;  ///< Without values or paging.
};

struct ColumnSpec {
  std::string keyspace;
  std::string table;
  std::string name;
  types::TypePtr type;
};

/// The columns of a result. Made once for a statement, and shared by its results.
struct Columns {
  std::vector<ColumnSpec> specs;
  /// A digest of the names and types: v5's result-metadata id. Empty where the columns vary between
  /// executions (conditional writes), and such columns are always sent in full.
  Bytes id;
};
using ColumnsPtr = std::shared_ptr<const Columns>;

struct Done {};

struct Rows {
  ColumnsPtr columns;
  std::int32_t count = 0;
  Bytes data;  ///< Each row's values in turn, framed by append_value().
  std::optional<Bytes> paging_state;
};

struct KeyspaceSet {
  std::string keyspace;
};

struct Prepared {
  Bytes id;
  std::vector<ColumnSpec> markers;
  /// The marker of each partition key column; empty unless markers give the whole key.
  std::vector<std::uint16_t> partition_key_markers;
  ColumnsPtr columns;  ///< Never null; without specs if the statement returns no fixed columns.
};

struct SchemaChange {
  enum class Kind { kCreated, kUpdated, kDropped };
  enum class Target { kKeyspace, kTable, kType, kFunction, kAggregate };

  Kind kind = Kind::kCreated;
  Target target = Target::kKeyspace;
  std::string keyspace;
  std::string name;
  std::vector<std::string> argument_types;
};

/// Of the ring or of a node's state.
struct NodeChange {
  enum class Kind { kJoined, kRemoved, kUp, kDown };

  Kind kind = Kind::kUp;
  Bytes address;  ///< An inet value.
  std::uint16_t port = 0;

  bool is_of_topology() const { return kind == Kind::kJoined || kind == Kind::kRemoved; }
};

using Notice = std::variant<SchemaChange, NodeChange>;

/// The successful outcome of a statement.
struct Reply {
  std::variant<Done, Rows, KeyspaceSet, Prepared, SchemaChange> result;
  std::vector<std::string> warnings;
  std::optional<Bytes> trace_id;
};

}  // namespace sibila::protocol

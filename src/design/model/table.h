#pragma once

#include <memory>

#include "design/model/query.h"

namespace sibila::design {

/// The most that a partition should hold.
struct Limits {
  double rows = 100'000;
  double bytes = 100e6;
};

struct Column {
  enum class Role { kPartition, kClustering, kStatic, kRegular, kCounter, kTotal };

  std::string name;
  Term term;  ///< What it holds.
  Role role = Role::kRegular;
  bool is_descending = false;

  bool is_key() const { return role == Role::kPartition || role == Role::kClustering; }
  /// Its name, as CQL must spell it.
  std::string cql() const;
  std::string type() const { return role == Role::kCounter ? "counter" : term.type; }
};

using Role = Column::Role;

/// A CQL table, or a materialized view.
struct Table {
  enum class Kind {
    kCopy,  ///< The application keeps it true.
    kBase,  ///< All of a source table, by its primary key. Views select from it.
    kView,
  };

  Kind kind = Kind::kCopy;
  std::string name;
  RowSet rows;
  std::vector<Column> columns;  ///< The key is first.
  bool is_counters = false;     ///< Whether a row is a group. A view has totals in place of counters.
  std::int64_t ttl = 0;
  /// Those that it serves. It is named after the first, but for a base table, which may serve none.
  std::vector<const Query*> queries;

  /// The part of the partition key that queries give. The rest is the bucket and the shard, or a constant.
  Terms location;
  std::optional<Term> bucket;
  std::optional<Term> shard;
  /// The table that lists its buckets, if a query cannot tell which there are.
  std::shared_ptr<Table> directory;
  /// Joins whose one row names one partition. That row's own writes keep its statics.
  Names owner_paths;

  /// Of the largest partition, if the volumes tell.
  std::optional<double> partition_rows;
  double partition_bytes = 0;
  /// Whether the partition can grow without a ceiling, and what was done about it.
  std::string growth;
  /// The volume that it lacks, if any.
  std::string question;
  /// Set where a query asks for all of a table that does not fit a partition.
  bool is_too_large = false;

  bool is_view() const { return kind == Kind::kView; }
  const Column* holding(const Term& term) const;
  std::vector<Column> with_role(Role role) const;
  std::vector<Column> key() const;
  bool has_duty(Query::Duty duty) const;
  std::string cql() const;
};

}  // namespace sibila::design

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/read.h"
#include "query/where/restriction.h"

namespace sibila::query {

enum class Verb { kSelect, kInsert, kUpdate, kDelete };

std::string_view name_of(Verb verb);
/// The refusal of a query that lacks ALLOW FILTERING.
Failure needs_filtering();

/// A WHERE clause, sorted into what the keys serve and what has to be filtered.
class Where {
 public:
  struct Purpose {
    Verb verb = Verb::kSelect;
    bool only_statics = false;  ///< It selects or writes nothing but static columns.
    bool selects_statics = false;
    bool selects_regulars = false;
    bool allow_filtering = false;
    /// The column of ORDER BY ... ANN OF.
    const schema::Column* nearest = nullptr;
  };

  /// Refuses what Cassandra refuses. Of a SELECT, ask check_filtering() too.
  static Result<Where> bind(std::span<const cql::Relation> relations, Binder& binder, Purpose purpose);

  /// Whether partitions are found by a scan, and not by their keys.
  bool is_key_range() const { return is_key_range_; }
  bool uses_index() const { return uses_index_; }
  bool has_partition_in() const;
  bool has_clustering_in() const;
  bool restricts(schema::ColumnKind kind) const;
  /// The columns outside the partition key that its filter may test.
  std::vector<const schema::Column*> filtered_columns() const;
  /// Whether = or IN gives every clustering column.
  bool names_rows() const;
  bool is_fixed_by_equality(const schema::Column& column) const;
  /// The marker of each partition key column; empty unless there is one for each.
  std::vector<std::uint16_t> partition_key_markers() const;
  Result<> check_filtering() const;

  // where_values.cpp: the clause with its values.

  /// Replaces the partitions, the slices, the filter and the index, and uses the memory of the old ones.
  Result<> fill(model::Read& read, const Scope& scope) const;

  // written_keys.cpp: the keys of a write, which are kept in `scratch`.

  Result<std::span<const BytesView>> written_partitions(const Scope& scope, Scratch& scratch) const;
  /// Requires names_rows().
  Result<std::span<const model::ClusteringView>> written_rows(const Scope& scope, Scratch& scratch) const;
  Result<std::span<const model::SliceView>> deleted_slices(const Scope& scope, Scratch& scratch) const;

 private:
  Result<> add(const cql::Relation& relation, Binder& binder);
  Result<> add_clustering(Restriction added);
  Result<> check_partition_key();
  Result<> check_clustering();
  Result<> check_other_columns();
  Result<> check_nearest();
  bool has_index_on(const schema::Column& column) const;
  bool is_indexed(const Restriction& restriction) const;
  bool any_indexed(std::span<const Restriction> restrictions) const;
  bool has_usable_index() const;
  bool partition_needs_filtering() const;
  bool clustering_needs_filtering() const { return key_prefix_size() < clustering_.size(); }
  /// How many of the clustering restrictions can be turned into slices.
  std::size_t key_prefix_size() const;
  // These three use the memory of what they replace.

  /// In the order of their values, without repeats. Requires a clause that is no key range.
  Result<> fill_partition_keys(model::PartitionKeys& keys, const Scope& scope) const;
  /// Requires names_rows().
  Result<> fill_rows(std::vector<model::Clustering>& rows, const Scope& scope) const;
  Result<> fill_slices(std::vector<model::Slice>& slices, const Scope& scope) const;

  Result<std::optional<model::TokenRange>> token_range(const Scope& scope) const;

  const schema::Table* table_ = nullptr;
  Purpose purpose_;
  std::optional<Restriction> token_;
  std::vector<Restriction> partition_;
  std::vector<Restriction> clustering_;
  std::vector<Restriction> others_;
  bool is_key_range_ = false;
  bool uses_index_ = false;
};

/// Refuses an empty key, and one that is too long.
Result<> check_partition_keys(const model::PartitionKeys& keys);

/// Whether CQL lets the index serve an operand on its column.
bool index_supports(const schema::Index& index, const schema::Column& column, const Operand& operand);

}  // namespace sibila::query

#include "query/where/where.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cql/print.h"

namespace sibila::query {
namespace {

bool any_is(std::span<const Restriction> restrictions, Restriction::Kind kind) {
  return std::ranges::count(restrictions, kind, &Restriction::kind) > 0;
}

const Restriction* restriction_on(std::span<const Restriction> restrictions, const schema::Column& column) {
  const auto found = std::ranges::find_if(
      restrictions, [&](const Restriction& one) { return std::ranges::count(one.columns, &column) > 0; });
  return found == restrictions.end() ? nullptr : &*found;
}

std::vector<std::string> unrestricted(std::span<const schema::Column> columns,
                                      std::span<const Restriction> restrictions) {
  std::vector<std::string> names;
  for (const schema::Column& column : columns) {
    if (restriction_on(restrictions, column) == nullptr) names.push_back(column.name);
  }
  return names;
}

bool has_order_in_index(types::TypeKind kind) {
  using enum types::TypeKind;
  return kind < kList && kind != kAscii && kind != kText && kind != kBoolean && kind != kUuid &&
         kind != kBlob;
}

}  // namespace

Failure needs_filtering() {
  return invalid(
      "Cannot execute this query as it might involve data filtering and thus may have unpredictable "
      "performance. "
      "If you want to execute this query despite the performance unpredictability, use ALLOW FILTERING");
}

std::string_view name_of(Verb verb) {
  return std::array{"SELECT", "INSERT", "UPDATE", "DELETE"}[static_cast<std::size_t>(verb)];
}

bool index_supports(const schema::Index& index, const schema::Column& column, const Operand& operand) {
  using schema::IndexTarget;
  if (index.column != column.id || index.similarity) return false;
  if (operand.key) return index.target == IndexTarget::kEntries;
  switch (operand.op) {
    case cql::Operator::kContains: return index.target == IndexTarget::kValues;
    case cql::Operator::kContainsKey: return index.target == IndexTarget::kKeys;
    case cql::Operator::kEq:
    case cql::Operator::kIn: return index.target == IndexTarget::kValue;
    default: return index.storage_attached && has_order_in_index(column.type->kind);
  }
}

Result<Where> Where::bind(std::span<const cql::Relation> relations, Binder& binder, Purpose purpose) {
  Where where;
  where.table_ = binder.table().get();
  where.purpose_ = purpose;
  for (const cql::Relation& relation : relations) TRY(where.add(relation, binder));
  TRY(where.check_partition_key());
  TRY(where.check_clustering());
  TRY(purpose.nearest != nullptr ? where.check_nearest() : where.check_other_columns());
  if (where.uses_index_ && where.has_partition_in()) {
    return invalid("Select on indexed columns and with IN clause for the PRIMARY KEY are not supported");
  }
  return where;
}

Result<> Where::add(const cql::Relation& relation, Binder& binder) {
  const cql::Operator op = relation.comparison.op;
  if (purpose_.verb != Verb::kSelect &&
      (op == cql::Operator::kContains || op == cql::Operator::kContainsKey)) {
    return invalid("Cannot use {} with {}", name_of(purpose_.verb), cql::to_cql(op));
  }
  Restriction added = TRY(bind_relation(relation, binder));
  if (relation.kind == cql::Relation::Kind::kToken) {
    if (token_) return merge_token_restriction(*token_, std::move(added));
    token_ = std::move(added);
    return {};
  }
  if (added.first().kind == schema::ColumnKind::kClustering) return add_clustering(std::move(added));
  auto& set = added.first().is_key() ? partition_ : others_;
  return add_restriction(set, std::move(added));
}

Result<> Where::add_clustering(Restriction added) {
  const bool checks_order = !clustering_.empty() && !purpose_.allow_filtering && !is_indexed(added);
  const schema::Column& column = added.first();
  const bool is_slice = added.kind == Restriction::Kind::kSlice;
  const schema::Column* last = checks_order ? &clustering_.back().first() : nullptr;
  const bool last_is_slice = checks_order && clustering_.back().kind == Restriction::Kind::kSlice;
  TRY(add_restriction(clustering_, std::move(added)));
  if (last_is_slice && column.position > last->position) {
    return invalid(
        "Clustering column \"{}\" cannot be restricted (preceding column \"{}\" is restricted by a non-EQ "
        "relation)",
        column.name, last->name);
  }
  if (checks_order && is_slice && column.position < last->position) {
    const auto next = std::ranges::find_if(
        clustering_, [&](const Restriction& one) { return one.columns.back()->position > column.position; });
    return invalid(
        "PRIMARY KEY column \"{}\" cannot be restricted (preceding column \"{}\" is restricted by a non-EQ "
        "relation)",
        next->columns[&next->first() == &column ? 1 : 0]->name, column.name);
  }
  return {};
}

Result<> Where::check_partition_key() {
  const std::vector<std::string> missing = unrestricted(table_->partition_key(), partition_);
  if (purpose_.verb != Verb::kSelect) {
    if (token_ && !missing.empty()) {
      return invalid("The token function cannot be used in WHERE clauses for {} statements",
                     name_of(purpose_.verb));
    }
    if (!missing.empty()) return invalid("Some partition key parts are missing: {}", join(missing));
    if (partition_needs_filtering()) {
      return invalid(
          "Only EQ and IN relation are supported on the partition key (unless you use the token() function) "
          "for {} "
          "statements",
          name_of(purpose_.verb));
    }
    return {};
  }
  if (partition_needs_filtering() && !purpose_.allow_filtering && !has_usable_index())
    return needs_filtering();
  is_key_range_ = partition_.empty() || partition_needs_filtering();
  uses_index_ = is_key_range_ && has_usable_index() && (!token_ || !partition_.empty());
  return {};
}

Result<> Where::check_clustering() {
  const Verb verb = purpose_.verb;
  if (purpose_.only_statics && !clustering_.empty()) {
    if (verb == Verb::kSelect)
      return invalid("Cannot restrict clustering columns when selecting only static columns");
    return invalid(
        "Invalid restrictions on clustering columns since the {} statement modifies only static columns",
        name_of(verb));
  }
  if (verb == Verb::kInsert || verb == Verb::kUpdate) {
    if (any_is(clustering_, Restriction::Kind::kSlice)) {
      return invalid("Slice restrictions are not supported on the clustering columns in {} statements",
                     name_of(verb));
    }
    const std::vector<std::string> missing = unrestricted(table_->clustering(), clustering_);
    if (!purpose_.only_statics && !missing.empty())
      return invalid("Some clustering keys are missing: {}", join(missing));
    return {};
  }
  if (is_key_range_ && any_indexed(clustering_)) uses_index_ = true;
  if (!clustering_needs_filtering()) return {};
  if (has_usable_index()) uses_index_ = true;
  if (uses_index_ || purpose_.allow_filtering) return {};
  if (any_is(clustering_, Restriction::Kind::kContains)) {
    return invalid(
        "Clustering columns can only be restricted with CONTAINS with a secondary index or filtering");
  }
  std::size_t position = 0;
  for (const Restriction& restriction : clustering_) {
    if (restriction.first().position != position) {
      return invalid(
          "PRIMARY KEY column \"{}\" cannot be restricted as preceding column \"{}\" is not restricted",
          restriction.first().name, table_->clustering()[position].name);
    }
    position += restriction.columns.size();
  }
  return needs_filtering();
}

Result<> Where::check_other_columns() {
  if (others_.empty()) return {};
  if (purpose_.verb != Verb::kSelect) {
    std::vector<std::string> names;
    for (const Restriction& restriction : others_) names.push_back(restriction.first().name);
    return invalid("Non PRIMARY KEY columns found in where clause: {} ", join(names));
  }
  for (const Restriction& restriction : others_) {
    const schema::Column& column = restriction.first();
    if (column.type->kind == types::TypeKind::kVector && has_index_on(column))
      return invalid("Vector indexes only support ANN queries");
  }
  if (has_usable_index()) uses_index_ = true;
  if (!uses_index_ && !purpose_.allow_filtering) return needs_filtering();
  return {};
}

Result<> Where::check_nearest() {
  const schema::Column& vector = *purpose_.nearest;
  if (restriction_on(others_, vector) != nullptr)
    return invalid("{} cannot be restricted by more than one relation if it includes an Equal", vector.name);
  if (!vector.type->is_vector_of_floats())
    return invalid("ANN ordering is only supported on float vector indexes");
  if (!has_index_on(vector)) return invalid("ANN ordering by vector requires the column to be indexed");
  const auto has_indexes = [this](const Restriction& restriction) {
    return std::ranges::all_of(restriction.columns,
                               [this](const schema::Column* one) { return has_index_on(*one); });
  };
  const bool is_sliced = !is_key_range_ && !clustering_needs_filtering();
  if (partition_needs_filtering() || !std::ranges::all_of(others_, has_indexes) ||
      !(is_sliced || std::ranges::all_of(clustering_, has_indexes)))
    return invalid("ANN ordering by vector requires all restricted column(s) to be indexed");
  uses_index_ = true;
  return {};
}

bool Where::has_index_on(const schema::Column& column) const {
  return std::ranges::count(table_->indexes, column.id, &schema::Index::column) > 0;
}

Result<> Where::check_filtering() const {
  if (purpose_.allow_filtering || (!is_key_range_ && !uses_index_)) return {};
  std::vector<const Restriction*> filtered;
  const auto include = [&](std::span<const Restriction> restrictions) {
    for (const Restriction& restriction : restrictions) filtered.push_back(&restriction);
  };
  if (is_key_range_) include(partition_);
  // Within a range of tokens, an index on another column leaves the clustering columns to the slices.
  const bool is_sliced = token_ && partition_.empty() && !others_.empty() && !any_indexed(clustering_);
  if ((is_key_range_ && !is_sliced) || clustering_needs_filtering()) include(clustering_);
  include(others_);
  if (filtered.empty()) return {};
  // One classic index serves a query alone; storage-attached ones work together.
  const auto served_by = [&](auto is_member, bool several) {
    return std::ranges::all_of(filtered, [&](const Restriction* restriction) {
      const bool one_test =
          restriction->kind != Restriction::Kind::kContains || restriction->operands.size() == 1;
      if (restriction->kind == Restriction::Kind::kIn || (!several && !one_test)) return false;
      return std::ranges::all_of(restriction->columns, [&](const schema::Column* column) {
        return std::ranges::any_of(restriction->operands, [&](const Operand& operand) {
          return std::ranges::any_of(table_->indexes, [&](const schema::Index& index) {
            return is_member(index) && index_supports(index, *column, operand);
          });
        });
      });
    });
  };
  if (served_by([](const schema::Index& index) { return index.storage_attached; }, true)) return {};
  if (purpose_.nearest != nullptr) return needs_filtering();
  for (const schema::Index& classic : table_->indexes) {
    if (served_by([&](const schema::Index& index) { return &index == &classic; }, false)) return {};
  }
  return needs_filtering();
}

bool Where::is_indexed(const Restriction& restriction) const {
  if (purpose_.verb != Verb::kSelect || restriction.kind == Restriction::Kind::kIn) return false;
  for (const schema::Index& index : table_->indexes) {
    for (const schema::Column* column : restriction.columns) {
      for (const Operand& operand : restriction.operands) {
        if (index_supports(index, *column, operand)) return true;
      }
    }
  }
  return false;
}

bool Where::any_indexed(std::span<const Restriction> restrictions) const {
  return std::ranges::any_of(restrictions, [this](const Restriction& one) { return is_indexed(one); });
}

bool Where::has_usable_index() const {
  if (purpose_.nearest != nullptr && has_index_on(*purpose_.nearest)) return true;
  return any_indexed(partition_) || any_indexed(clustering_) || any_indexed(others_);
}

bool Where::partition_needs_filtering() const {
  return !partition_.empty() && (partition_.size() < table_->partition_key_size ||
                                 !std::ranges::all_of(partition_, &Restriction::pins_values));
}

std::size_t Where::key_prefix_size() const {
  std::size_t position = 0;
  for (std::size_t i = 0; i < clustering_.size(); ++i) {
    const Restriction& restriction = clustering_[i];
    if (restriction.first().position != position || restriction.kind == Restriction::Kind::kContains)
      return i;
    if (restriction.kind == Restriction::Kind::kSlice) return i + 1;
    position += restriction.columns.size();
  }
  return clustering_.size();
}

bool Where::has_partition_in() const {
  // Beside a token, a part of the key is only a filter.
  if (token_ && partition_.size() < table_->partition_key_size) return false;
  return any_is(partition_, Restriction::Kind::kIn);
}

bool Where::has_clustering_in() const {
  return any_is(clustering_, Restriction::Kind::kIn);
}

bool Where::restricts(schema::ColumnKind kind) const {
  if (kind == schema::ColumnKind::kClustering) return !clustering_.empty();
  return std::ranges::any_of(others_, [kind](const Restriction& one) { return one.first().kind == kind; });
}

std::vector<const schema::Column*> Where::filtered_columns() const {
  std::vector<const schema::Column*> columns;
  for (const Restriction& restriction : others_) columns.push_back(&restriction.first());
  for (const Restriction& restriction : std::span(clustering_).subspan(uses_index_ ? 0 : key_prefix_size()))
    columns.insert(columns.end(), restriction.columns.begin(), restriction.columns.end());
  return columns;
}

bool Where::names_rows() const {
  std::size_t pinned = 0;
  for (const Restriction& restriction : clustering_)
    pinned += restriction.pins_values() ? restriction.columns.size() : 0;
  return pinned == table_->clustering_size;
}

bool Where::is_fixed_by_equality(const schema::Column& column) const {
  const Restriction* found =
      restriction_on(column.kind == schema::ColumnKind::kPartitionKey ? partition_ : clustering_, column);
  return found != nullptr && found->kind == Restriction::Kind::kEq;
}

std::vector<std::uint16_t> Where::partition_key_markers() const {
  std::vector<std::uint16_t> markers;
  for (const Restriction& restriction : partition_) {
    if (restriction.kind != Restriction::Kind::kEq) return {};
    const Expression& value = restriction.operands.front().value;
    if (value.kind == Expression::Kind::kMarker) markers.push_back(static_cast<std::uint16_t>(value.index));
  }
  if (markers.size() != table_->partition_key_size) markers.clear();
  return markers;
}

}  // namespace sibila::query

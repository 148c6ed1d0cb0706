#include <algorithm>
#include <utility>

#include "query/where/where.h"
#include "types/composite.h"
#include "types/key_codec.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query {
namespace {

using model::Slice;

/// A value for each of some consecutive key columns.
using KeyValues = std::vector<Bytes>;

/// Several IN lists multiply.
constexpr std::size_t kMaxCombinations = 250'000;

Result<> append_key_values(KeyValues& out, const Restriction& restriction, const Operand& operand,
                           Value value) {
  const auto null_in = [&](std::size_t index) {
    const bool is_tuple = restriction.on_tuple && restriction.kind == Restriction::Kind::kEq;
    return invalid("Invalid null value {}for column {}", is_tuple ? "" : "in condition ",
                   restriction.columns[index]->name);
  };
  if (!value) return null_in(0);
  if (operand.tuple_size == 0) return out.push_back(*std::move(value)), Result<>();
  for (std::size_t i = 0; i < operand.tuple_size; ++i) {
    const types::FieldValue field = types::tuple_field(*value, i);
    if (!field) return null_in(i);
    out.emplace_back(*field);
  }
  return {};
}

Result<Value> key_operand_value(const Restriction& restriction, const Operand& operand, const Scope& scope) {
  if (!is_unset(operand.value, scope)) return evaluate(operand.value, scope);
  if (!restriction.on_tuple) return invalid("Invalid unset value for column {}", restriction.first().name);
  return invalid("Invalid unset value for {}{}", operand.is_list ? "" : "tuple ", operand.value.name);
}

/// What = or IN allows. A filter may list null, which matches nothing; a key may not.
Result<std::vector<KeyValues>> choices_of(const Restriction& restriction, const Scope& scope,
                                          bool filters = false) {
  std::vector<KeyValues> choices;
  for (const Operand& operand : restriction.operands) {
    Value value = TRY(key_operand_value(restriction, operand, scope));
    if (!operand.is_list) {
      if (filters && !value) continue;
      TRY(append_key_values(choices.emplace_back(), restriction, operand, std::move(value)));
      continue;
    }
    if (!value) return invalid("Invalid null value for column {}", restriction.first().name);
    for (const BytesView element : types::split_list(*value)) {
      TRY(append_key_values(choices.emplace_back(), restriction, operand, Bytes(element)));
    }
  }
  return choices;
}

/// Every way to pick a choice of each restriction, in the key's order and without repeats.
Result<std::vector<KeyValues>> combinations(std::span<const Restriction> restrictions,
                                            std::span<const schema::Column> columns, const Scope& scope) {
  std::vector<KeyValues> all(1);
  all.front().reserve(columns.size());
  for (const Restriction& restriction : restrictions) {
    if (all.empty()) break;
    if (restriction.kind == Restriction::Kind::kEq && all.size() == 1) {
      const Operand& operand = restriction.operands.front();
      TRY(append_key_values(all.front(), restriction, operand,
                            TRY(key_operand_value(restriction, operand, scope))));
      continue;
    }
    const std::vector<KeyValues> choices = TRY(choices_of(restriction, scope));
    if (all.size() * choices.size() > kMaxCombinations) {
      return invalid("The IN restrictions select more than {} combinations of keys", kMaxCombinations);
    }
    for (const KeyValues& start : std::exchange(all, {})) {
      for (const KeyValues& choice : choices)
        std::ranges::copy(choice, std::back_inserter(all.emplace_back(start)));
    }
  }
  if (all.size() < 2) return all;
  const auto order = [&](const KeyValues& a, const KeyValues& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const int sign = types::compare(*columns[i].type, a[i], b[i]);
      if (sign != 0) return (sign < 0) != columns[i].descending ? -1 : 1;
    }
    return 0;
  };
  std::ranges::stable_sort(all, [&](const KeyValues& a, const KeyValues& b) { return order(a, b) < 0; });
  all.erase(std::ranges::unique(all, [&](const KeyValues& a, const KeyValues& b) { return order(a, b) == 0; })
                .begin(),
            all.end());
  return all;
}

Result<> check_key_size(std::size_t size) {
  if (size <= ring::kMaxKeySize) return {};
  return invalid("Key length of {} is longer than maximum of {}", size, ring::kMaxKeySize);
}

/// The rows under `prefix` that pass a bound. Columns may run in either direction, so there may be several
/// stretches: one for each column at which a row can first differ from the bound.
std::vector<Slice> passing(const Bytes& prefix, const Restriction& restriction, const Operand& bound,
                           const KeyValues& values) {
  std::vector<Slice> stretches;
  // Null comes before every row.
  if (values.empty())
    return bound.is_lower_bound() != restriction.first().descending ? std::vector<Slice>(1) : stretches;
  Bytes same = prefix;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const schema::Column& column = *restriction.columns[i];
    Bytes key = same;
    types::append_key(key, *column.type, values[i], column.descending);
    const bool later = bound.is_lower_bound() != column.descending;
    stretches.push_back(later ? Slice{model::after_prefix(key), model::after_prefix(same)}
                              : Slice{same, key});
    same = std::move(key);
  }
  if (bound.is_inclusive()) stretches.push_back({same, model::after_prefix(same)});
  std::ranges::sort(stretches, {}, &Slice::start);
  return stretches;
}

/// Of two ascending lists; neighbours that touch are joined.
std::vector<Slice> intersection(std::span<const Slice> left, std::span<const Slice> right) {
  std::vector<Slice> common;
  for (const Slice& a : left) {
    for (const Slice& b : right) {
      Slice both{std::max(a.start, b.start), std::min(a.end, b.end)};
      if (both.empty()) continue;
      if (!common.empty() && common.back().end == both.start) {
        common.back().end = std::move(both.end);
      } else {
        common.push_back(std::move(both));
      }
    }
  }
  return common;
}

Result<Bytes> filter_value(const Expression& expression, const schema::Column& column, const Scope& scope,
                           std::string_view role = "value") {
  if (is_unset(expression, scope)) return invalid("Unsupported unset {} for column {}", role, column.name);
  Value value = TRY(evaluate(expression, scope));
  if (!value) return invalid("Unsupported null {} for column {}", role, column.name);
  return *std::move(value);
}

model::Predicate::Kind predicate_kind(const Operand& operand) {
  using Kind = model::Predicate::Kind;
  switch (operand.op) {
    case cql::Operator::kLt: return Kind::kLt;
    case cql::Operator::kLte: return Kind::kLte;
    case cql::Operator::kGt: return Kind::kGt;
    case cql::Operator::kGte: return Kind::kGte;
    case cql::Operator::kContains: return Kind::kContains;
    case cql::Operator::kContainsKey: return Kind::kContainsKey;
    default: return operand.key ? Kind::kEntry : Kind::kEq;
  }
}

Result<> add_predicates(model::Read& read, const Restriction& restriction, const Scope& scope) {
  using Kind = model::Predicate::Kind;
  const schema::Column& column = restriction.first();
  if (restriction.on_tuple && restriction.kind == Restriction::Kind::kSlice) {
    return invalid("Multi-column slice restrictions cannot be used for filtering.");
  }
  if (restriction.kind == Restriction::Kind::kIn) {
    if (restriction.columns.size() > 1) return invalid("Multicolumn IN filters are not supported");
    model::Predicate any_of{&column, Kind::kIn};
    for (KeyValues& choice : TRY(choices_of(restriction, scope, true)))
      any_of.values.push_back(std::move(choice[0]));
    read.filter.push_back(std::move(any_of));
    return {};
  }
  for (const Operand& operand : restriction.operands) {
    KeyValues values;
    TRY(append_key_values(values, restriction, operand, TRY(filter_value(operand.value, column, scope))));
    for (std::size_t i = 0; i < values.size(); ++i) {
      model::Predicate predicate{restriction.columns[i], predicate_kind(operand)};
      if (operand.key) predicate.values.push_back(TRY(filter_value(*operand.key, column, scope, "map key")));
      predicate.values.push_back(std::move(values[i]));
      // An index finds one value sooner than a range of them.
      const bool better = read.index == nullptr || restriction.kind != Restriction::Kind::kSlice;
      for (const schema::Index& index : read.table->indexes) {
        if (!index_supports(index, *predicate.column, operand)) continue;
        if (!index.storage_attached && predicate.values.back().size() > ring::kMaxKeySize)
          return invalid("Index expression values may not be larger than 64K");
        if (better) read.index = &index;
      }
      read.filter.push_back(std::move(predicate));
    }
  }
  return {};
}

}  // namespace

Result<> check_partition_keys(const model::PartitionKeys& keys) {
  for (const Bytes& key : keys) {
    if (key.empty()) return invalid("Key may not be empty");
    TRY(check_key_size(key.size()));
  }
  return {};
}

Result<model::PartitionKeys> Where::partition_keys(const Scope& scope) const {
  model::PartitionKeys keys;
  for (const KeyValues& values : TRY(combinations(partition_, table_->partition_key(), scope))) {
    for (const Bytes& value : values) TRY(check_key_size(value.size()));
    keys.push_back(ring::compose_partition_key(values));
  }
  if (!token_) return keys;
  const std::optional<model::TokenRange> range = TRY(token_range(scope));
  std::erase_if(keys, [&](const Bytes& key) {
    return !range || ring::token_of(key) < range->first || ring::token_of(key) > range->last;
  });
  return keys;
}

Result<std::vector<model::Clustering>> Where::rows(const Scope& scope) const {
  std::vector<model::Clustering> all;
  for (const KeyValues& values : TRY(combinations(clustering_, table_->clustering(), scope))) {
    std::size_t size = 0;
    for (const Bytes& value : values) size += value.size();
    TRY(check_key_size(size));
    all.push_back(model::make_clustering(*table_, std::vector<BytesView>(values.begin(), values.end())));
  }
  return all;
}

Result<std::vector<Slice>> Where::slices(const Scope& scope) const {
  auto pinned = std::span(clustering_).first(key_prefix_size());
  if (pinned.empty()) return std::vector<Slice>(1);
  const Restriction& last = pinned.back();
  if (last.kind == Restriction::Kind::kSlice) pinned = pinned.first(pinned.size() - 1);
  const std::vector<KeyValues> prefixes = TRY(combinations(pinned, table_->clustering(), scope));
  std::vector<KeyValues> bounds;
  if (last.kind == Restriction::Kind::kSlice && !prefixes.empty()) {
    for (const Operand& bound : last.operands) {
      Value value = TRY(key_operand_value(last, bound, scope));
      KeyValues& values = bounds.emplace_back();
      // Cassandra reads from a null bound, and deletes from it too. Here that deletion is refused.
      if (value || purpose_.verb != Verb::kSelect)
        TRY(append_key_values(values, last, bound, std::move(value)));
    }
  }
  std::vector<Slice> all;
  for (const KeyValues& values : prefixes) {
    const Bytes prefix = model::encode_prefix(*table_, std::vector<BytesView>(values.begin(), values.end()));
    std::vector<Slice> within{{prefix, model::after_prefix(prefix)}};
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      within = intersection(within, passing(prefix, last, last.operands[i], bounds[i]));
    }
    std::ranges::move(within, std::back_inserter(all));
  }
  return all;
}

/// Nothing if no token passes.
Result<std::optional<model::TokenRange>> Where::token_range(const Scope& scope) const {
  model::TokenRange range;
  if (!token_) return range;
  for (const Operand& bound : token_->operands) {
    const Value value = TRY(evaluate(bound.value, scope));
    if (!value) return invalid("Invalid null token value");
    const ring::Token token = value->empty() ? ring::kMinToken : types::decode_integer(*value);
    if (bound.is_lower_bound() || bound.op == cql::Operator::kEq) {
      if (token == ring::kMaxToken && !bound.is_inclusive()) return std::nullopt;
      range.first = bound.is_inclusive() ? token : token + 1;
    }
    // The ring closes at the minimum token, so as the upper bound of a scan that means its end.
    if (!bound.is_lower_bound() && token == ring::kMinToken && !is_key_range_) return std::nullopt;
    if (!bound.is_lower_bound() && token != ring::kMinToken)
      range.last = bound.is_inclusive() ? token : token - 1;
  }
  return range.first <= range.last ? std::optional(range) : std::nullopt;
}

Result<> Where::fill(model::Read& read, const Scope& scope) const {
  // Once nothing can match, the remaining values go unchecked, as in Cassandra.
  if (is_key_range_) {
    read.slices = TRY(slices(scope));
    if (const std::optional<model::TokenRange> range = TRY(token_range(scope))) read.partitions = *range;
  } else {
    model::PartitionKeys keys = TRY(partition_keys(scope));
    if (!keys.empty()) read.slices = TRY(slices(scope));
    // It reads every column for a statement that names only those of the key.
    const bool reads_statics = purpose_.selects_statics || restricts(schema::ColumnKind::kStatic) ||
                               (table_->static_size > 0 && !purpose_.selects_regulars && others_.empty());
    if (keys.empty() || (read.slices.empty() && !(reads_statics && names_rows()))) return {};
    TRY(check_partition_keys(keys));
    read.partitions = std::move(keys);
  }
  // From the first that an index can serve, clustering restrictions are filters too.
  const auto prefix = std::span(clustering_).first(key_prefix_size());
  const auto is_served = [&](const Restriction& one) {
    return is_key_range_ && uses_index_ && is_indexed(one);
  };
  const std::size_t in_slices = std::ranges::find_if(prefix, is_served) - prefix.begin();
  for (const auto filtered : {std::span(partition_).first(is_key_range_ ? partition_.size() : 0),
                              std::span(clustering_).subspan(in_slices), std::span(others_)}) {
    for (const Restriction& restriction : filtered) TRY(add_predicates(read, restriction, scope));
  }
  return {};
}

}  // namespace sibila::query

#include <algorithm>
#include <utility>

#include <boost/container/small_vector.hpp>

#include "query/where/where.h"
#include "ring/partition_key.h"
#include "types/composite.h"
#include "types/key_codec.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::query {
namespace {

using model::Slice;

/// A value for each of some consecutive key columns.
using KeyValues = boost::container::small_vector<BytesView, 4>;
using Choices = boost::container::small_vector<KeyValues, 2>;

std::span<const BytesView> span_of(const KeyValues& values) {
  return {values.data(), values.size()};
}

/// Gives the values of operands, which last as long as it does. Most are constants or bound values, and those
/// are not copied.
class OperandValues {
 public:
  explicit OperandValues(const Scope& scope) : scope_(scope) {}

  Result<ValueView> of_key(const Restriction& restriction, const Operand& operand) {
    const Expression& expression = operand.value;
    if (!is_unset(expression, scope_)) return evaluate(expression, scope_, made_);
    if (!restriction.on_tuple) return invalid("Invalid unset value for column {}", restriction.first().name);
    return invalid("Invalid unset value for {}{}", operand.is_list ? "" : "tuple ", expression.name);
  }

 private:
  const Scope& scope_;
  Scratch made_;
};

/// Several IN lists multiply.
constexpr std::size_t kMaxCombinations = 250'000;

Result<> append_key_values(KeyValues& out, const Restriction& restriction, const Operand& operand,
                           ValueView value) {
  const auto null_in = [&](std::size_t index) {
    const bool is_tuple = restriction.on_tuple && restriction.kind == Restriction::Kind::kEq;
    return invalid("Invalid null value {}for column {}", is_tuple ? "" : "in condition ",
                   restriction.columns[index]->name);
  };
  if (!value) return null_in(0);
  if (operand.tuple_size == 0) out.push_back(*value);
  for (std::size_t i = 0; i < operand.tuple_size; ++i) {
    const types::FieldValue field = types::tuple_field(*value, i);
    if (!field) return null_in(i);
    out.emplace_back(*field);
  }
  return {};
}

/// What = or IN allows. A filter may list null, which matches nothing; a key may not.
Result<Choices> choices_of(const Restriction& restriction, OperandValues& operands, bool filters = false) {
  Choices choices;
  for (const Operand& operand : restriction.operands) {
    const ValueView value = TRY(operands.of_key(restriction, operand));
    if (!operand.is_list) {
      if (filters && !value) continue;
      TRY(append_key_values(choices.emplace_back(), restriction, operand, value));
      continue;
    }
    if (!value) return invalid("Invalid null value for column {}", restriction.first().name);
    for (const BytesView element : types::split_list(*value)) {
      TRY(append_key_values(choices.emplace_back(), restriction, operand, element));
    }
  }
  return choices;
}

/// Fills `all`, which is empty, with every way to pick a choice of each restriction, in the key's order and
/// without repeats.
Result<> combine(std::span<const Restriction> restrictions, std::span<const schema::Column> columns,
                 OperandValues& operands, Choices& all) {
  all.emplace_back();
  for (const Restriction& restriction : restrictions) {
    if (all.empty()) break;
    if (restriction.kind == Restriction::Kind::kEq && all.size() == 1) {
      const Operand& operand = restriction.operands.front();
      TRY(append_key_values(all.front(), restriction, operand, TRY(operands.of_key(restriction, operand))));
      continue;
    }
    const Choices choices = TRY(choices_of(restriction, operands));
    if (all.size() * choices.size() > kMaxCombinations) {
      return invalid("The IN restrictions select more than {} combinations of keys", kMaxCombinations);
    }
    for (const KeyValues& start : std::exchange(all, Choices())) {
      for (const KeyValues& choice : choices)
        std::ranges::copy(choice, std::back_inserter(all.emplace_back(start)));
    }
  }
  if (all.size() < 2) return {};
  const auto order = [&](const KeyValues& a, const KeyValues& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const int sign = types::compare(*columns[i].type, a[i], b[i]);
      if (sign != 0) return (sign < 0) != columns[i].descending ? -1 : 1;
    }
    return 0;
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const KeyValues& a, const KeyValues& b) { return order(a, b) < 0; });
  const auto are_equal = [&](const KeyValues& a, const KeyValues& b) { return order(a, b) == 0; };
  all.erase(std::unique(all.begin(), all.end(), are_equal), all.end());
  return {};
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

/// Makes both its ends that prefix.
void start_at_prefix(Slice& slice, std::span<const schema::Column> columns, const KeyValues& prefix) {
  slice.start.clear();
  for (std::size_t i = 0; i < prefix.size(); ++i)
    types::append_key(slice.start, *columns[i].type, prefix[i], columns[i].descending);
  overwrite(slice.end, slice.start);
}

/// Widens `slice`, whose ends are both a prefix, to the rows under it that pass the bounds of a range of one
/// column, if there are any. That is always one stretch, and each bound gives one of its ends.
void bound_by_one_column(Slice& slice, const Restriction* range, std::span<const KeyValues> bounds) {
  constexpr char kAfterPrefix = '\xFF';
  bool has_end = false;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const schema::Column& column = range->first();
    const Operand& bound = range->operands[i];
    const bool is_start = bound.is_lower_bound() != column.descending;
    has_end = has_end || !is_start;
    // Null comes before every row, as the prefix itself does.
    if (bounds[i].empty()) continue;
    Bytes& edge = is_start ? slice.start : slice.end;
    types::append_key(edge, *column.type, bounds[i].front(), column.descending);
    if (bound.is_inclusive() != is_start) edge.push_back(kAfterPrefix);
  }
  if (!has_end) slice.end.push_back(kAfterPrefix);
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

/// Null if none serves. A classic one comes before SAI, as in Cassandra, and compares text as it is.
const schema::Index* index_for(const schema::Table& table, const schema::Column& column,
                               const Operand& operand) {
  const schema::Index* chosen = nullptr;
  for (const schema::Index& index : table.indexes) {
    if (index_supports(index, column, operand) && (chosen == nullptr || !index.storage_attached))
      chosen = &index;
  }
  return chosen;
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
    OperandValues operands(scope);
    for (const KeyValues& choice : TRY(choices_of(restriction, operands, true)))
      any_of.values.emplace_back(choice[0]);
    read.filter.push_back(std::move(any_of));
    return {};
  }
  for (const Operand& operand : restriction.operands) {
    const Bytes value = TRY(filter_value(operand.value, column, scope));
    KeyValues values;
    TRY(append_key_values(values, restriction, operand, value));
    for (std::size_t i = 0; i < values.size(); ++i) {
      model::Predicate predicate{restriction.columns[i], predicate_kind(operand)};
      if (operand.key) predicate.values.push_back(TRY(filter_value(*operand.key, column, scope, "map key")));
      predicate.values.emplace_back(values[i]);
      // An index finds one value sooner than a range of them.
      const bool better = read.index == nullptr || restriction.kind != Restriction::Kind::kSlice;
      if (const schema::Index* index = index_for(*read.table, *predicate.column, operand)) {
        if (!index->storage_attached && predicate.values.back().size() > ring::kMaxKeySize)
          return invalid("Index expression values may not be larger than 64K");
        if (better) read.index = index;
        predicate.analysis = index->analysis;
        if (index->analysis.changes_text()) predicate.values.back() = index->analysis.apply(values[i]);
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

Result<> Where::fill_partition_keys(model::PartitionKeys& keys, const Scope& scope) const {
  OperandValues operands(scope);
  Choices choices;
  TRY(combine(partition_, table_->partition_key(), operands, choices));
  keys.resize(choices.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    for (const BytesView value : choices[i]) TRY(check_key_size(value.size()));
    ring::compose_partition_key(span_of(choices[i]), keys[i]);
  }
  if (!token_) return {};
  const std::optional<model::TokenRange> range = TRY(token_range(scope));
  std::erase_if(keys, [&](const Bytes& key) {
    return !range || ring::token_of(key) < range->first || ring::token_of(key) > range->last;
  });
  return {};
}

Result<> Where::fill_rows(std::vector<model::Clustering>& rows, const Scope& scope) const {
  OperandValues operands(scope);
  Choices choices;
  TRY(combine(clustering_, table_->clustering(), operands, choices));
  rows.resize(choices.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::size_t size = 0;
    for (const BytesView value : choices[i]) size += value.size();
    TRY(check_key_size(size));
    model::encode_clustering(*table_, span_of(choices[i]), rows[i]);
  }
  return {};
}

Result<> Where::fill_slices(std::vector<Slice>& slices, const Scope& scope) const {
  auto pinned = std::span(clustering_).first(key_prefix_size());
  const Restriction* range =
      !pinned.empty() && pinned.back().kind == Restriction::Kind::kSlice ? &pinned.back() : nullptr;
  if (range != nullptr) pinned = pinned.first(pinned.size() - 1);
  OperandValues operands(scope);
  Choices prefixes;
  TRY(combine(pinned, table_->clustering(), operands, prefixes));
  Choices bounds;
  if (range != nullptr && !prefixes.empty()) {
    for (const Operand& bound : range->operands) {
      const ValueView value = TRY(operands.of_key(*range, bound));
      KeyValues& values = bounds.emplace_back();
      // Cassandra reads from a null bound, and deletes from it too. Here that deletion is refused.
      if (value || purpose_.verb != Verb::kSelect) TRY(append_key_values(values, *range, bound, value));
    }
  }

  if (range != nullptr && range->columns.size() > 1) {
    slices.clear();
    for (const KeyValues& values : prefixes) {
      const Bytes prefix = model::encode_prefix(*table_, span_of(values));
      std::vector<Slice> within{{prefix, model::after_prefix(prefix)}};
      for (std::size_t i = 0; i < bounds.size(); ++i)
        within = intersection(within, passing(prefix, *range, range->operands[i], bounds[i]));
      std::ranges::move(within, std::back_inserter(slices));
    }
    return {};
  }
  slices.resize(prefixes.size());
  for (std::size_t i = 0; i < slices.size(); ++i) {
    start_at_prefix(slices[i], table_->clustering(), prefixes[i]);
    bound_by_one_column(slices[i], range, {bounds.data(), bounds.size()});
  }
  if (range != nullptr) std::erase_if(slices, std::mem_fn(&Slice::empty));
  return {};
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
  read.filter.clear();
  read.index = nullptr;
  if (!std::holds_alternative<model::PartitionKeys>(read.partitions))
    read.partitions = model::PartitionKeys();
  auto& keys = std::get<model::PartitionKeys>(read.partitions);
  // Once nothing can match, the remaining values go unchecked, as in Cassandra.
  if (is_key_range_) {
    keys.clear();
    TRY(fill_slices(read.slices, scope));
    if (const std::optional<model::TokenRange> range = TRY(token_range(scope))) read.partitions = *range;
  } else {
    TRY(fill_partition_keys(keys, scope));
    if (!keys.empty()) TRY(fill_slices(read.slices, scope));
    // It reads every column for a statement that names only those of the key.
    const bool reads_statics = purpose_.selects_statics || restricts(schema::ColumnKind::kStatic) ||
                               (table_->static_size > 0 && !purpose_.selects_regulars && others_.empty());
    if (keys.empty() || (read.slices.empty() && !(reads_statics && names_rows()))) {
      keys.clear();
      read.slices.clear();
      return {};
    }
    TRY(check_partition_keys(keys));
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

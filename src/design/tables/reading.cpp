#include "design/tables/reading.h"

#include <fmt/core.h>

#include "design/model/lists.h"
#include "design/tables/demand.h"
#include "design/tables/statement_text.h"

namespace sibila::design {
namespace {

std::string item_type(const Term& list) {
  const std::size_t first = list.type.find('<') + 1;
  return list.type.substr(first, list.type.size() - first - 1);
}

class ReadingPlanner {
 public:
  ReadingPlanner(const Query& query, const Table& table)
      : query_(query), table_(table), known_(known_terms(query)), order_(needed_order(query)) {}

  Reading plan() {
    reading_ = {.table = table_.name, .limit = query_.limit, .is_one_total = query_.is_one_total};
    for (const Equality& equality : query_.equalities) {
      if (equality.is_list)
        reading_.lists.push_back({fmt::format("item{}", reading_.lists.size() + 1), equality.value});
      const Term value = equality.is_list
                             ? column_term(kPosition, reading_.lists.back().name, item_type(equality.value))
                             : equality.value;
      values_.push_back(fitted(value, equality.attribute.type));
    }
    if (table_.bucket && !follows_from(*table_.bucket, known_)) plan_walk();
    if (table_.shard && !follows_from(*table_.shard, known_)) reading_.shards = table_.shard->number;
    for (const NamedTerm& output : query_.outputs)
      reading_.outputs.push_back({output.name, fetched(output.term)});
    if (!reading_.lists.empty() || reading_.shards > 1 || !reading_.is_walk_in_order) plan_merge();
    plan_keep();
    plan_select();
    return reading_;
  }

 private:
  /// A term of the key, in the values that the application has.
  Term given(const Term& term) const {
    if (term == table_.bucket && reading_.walk) return column_term(kPosition, "bucket", term.type);
    if (term == table_.shard && reading_.shards > 1) return column_term(kPosition, "shard", term.type);
    return replace(term, [&](const Term& part) -> std::optional<Term> {
      const auto found = std::ranges::find(known_, part);
      return found == known_.end() ? std::nullopt : std::optional(values_[found - known_.begin()]);
    });
  }

  /// A term, in the columns of the row that is fetched. They are thereby selected.
  Term fetched(const Term& term) {
    return replace(term, [&](const Term& part) -> std::optional<Term> {
      if (part.op == Op::kConstant) return std::nullopt;
      if (const Column* column = table_.holding(part)) {
        add_once(selected_, column->cql());
        return column_term(kFetched, column->name, part.type);
      }
      if (!table_.holding(or_placeholder(part))) return std::nullopt;
      const Term value = fetched(or_placeholder(part));
      return choose(compare(fetched(is_null(part)), "=", constant("true", "boolean")), {}, value);
    });
  }

  void plan_walk() {
    const Term& time = table_.bucket->of[0];
    const bool is_in_order_of_time = !order_.empty() && order_[0].term == time;
    Walk walk{.period = table_.bucket->period};
    walk.is_descending = is_in_order_of_time && order_[0].is_descending.value_or(false);
    reading_.is_walk_in_order = is_in_order_of_time || order_.empty();
    for (const Bound& bound : query_.bounds) {
      if (query_.range[0] == time)
        (bound.comparison[0] == '>' ? walk.first : walk.last) = period_of(bound.values[0], walk.period);
    }
    if (needs_directory(query_, table_)) {
      const Table& directory = *table_.directory;
      const Column bucket = directory.key().back();
      Statement& list = walk.directory.emplace();
      Names where = equations(list, directory.with_role(Role::kPartition),
                              [&](const Term& term) { return given(term); });
      if (walk.first.op != Op::kNull) where.push_back(bucket.cql() + " >= " + marker(list, walk.first));
      if (walk.last.op != Op::kNull) where.push_back(bucket.cql() + " <= " + marker(list, walk.last));
      list.cql =
          fmt::format("SELECT {} FROM {} WHERE {}", bucket.cql(), directory.cql(), join(where, " AND "));
      if (walk.is_descending != bucket.is_descending) list.cql += reversal(bucket);
    }
    reading_.walk = std::move(walk);
  }

  void plan_merge() {
    for (const Sort& sort : query_.order) {
      // Past the columns that tell rows apart the order has no effect, and the table need not hold them.
      if (reading_.lists.empty() && !find_by(order_, sort.term, &Ordering::term)) break;
      reading_.merge.push_back({fetched(sort.term), sort.is_descending});
    }
  }

  /// Counters stay when their group has lost its last row. A view's totals go.
  bool has_emptied_groups() const { return table_.is_counters && !table_.is_view(); }

  void plan_keep() {
    if (has_emptied_groups() && !query_.is_one_total)
      reading_.keep = compare(fetched(row_count()), "<>", constant("0", "bigint"));
    if (table_.with_role(Role::kStatic).empty()) return;
    // A partition with statics and no rows gives one row of them, unless a clustering column is restricted.
    // Then one must still be selected, since CQL refuses that restriction on statics alone.
    const Term clustering = fetched(table_.with_role(Role::kClustering)[0].term);
    if (query_.bounds.empty() && has_all(table_.location, known_)) reading_.keep = not_null(clustering);
  }

  void plan_select() {
    Statement& select = reading_.select;
    std::vector<Column> restricted = table_.key();
    std::erase_if(restricted,
                  [&](const Column& one) { return one.role == Role::kClustering && !has(known_, one.term); });
    Names where = equations(select, restricted, [&](const Term& term) { return given(term); });
    for (const Bound& bound : query_.bounds) {
      const std::string columns =
          join(mapped(query_.range, [&](const Term& term) { return table_.holding(term)->cql(); }));
      const std::string values =
          join(mapped(bound.values, [&](const Term& value) { return marker(select, value); }));
      where.push_back(bound.values.size() == 1
                          ? fmt::format("{} {} {}", columns, bound.comparison, values)
                          : fmt::format("({}) {} ({})", columns, bound.comparison, values));
    }
    for (const Equality& filter : query_.filters)
      where.push_back(table_.holding(filter.attribute)->cql() + " = " +
                      marker(select, fitted(filter.value, filter.attribute.type)));
    select.cql =
        fmt::format("SELECT {} FROM {} WHERE {}", join(selected_), table_.cql(), join(where, " AND "));
    if (direction_for(query_, table_) == Direction::kBackward)
      select.cql += reversal(*table_.holding(order_[0].term));
    // Groups that are gone would count towards a LIMIT in CQL.
    if (query_.limit && !has_emptied_groups()) select.cql += " LIMIT " + marker(select, *query_.limit);
    // The primary key has led to one row, so this filters no more than that.
    if (!query_.filters.empty()) select.cql += " ALLOW FILTERING";
  }

  static std::string reversal(const Column& column) {
    return " ORDER BY " + column.cql() + (column.is_descending ? " ASC" : " DESC");
  }

  const Query& query_;
  const Table& table_;
  Terms known_;
  Terms values_;  ///< Of the known terms.
  std::vector<Ordering> order_;
  Names selected_;
  Reading reading_;
};

}  // namespace

Reading plan_reading(const Query& query, const Table& table) {
  return ReadingPlanner(query, table).plan();
}

}  // namespace sibila::design

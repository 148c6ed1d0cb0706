#include "design/tables/volume.h"

#include "design/model/lists.h"

namespace sibila::design {
namespace {

constexpr int kLongestChain = 4;

void lower_to(std::optional<Figure>& figure, Figure other) {
  figure =
      figure ? Figure{std::min(figure->amount, other.amount), figure->is_tight || other.is_tight} : other;
}

/// The seconds that one value of `term` stands for. A date counts only if it is the row's one time.
std::optional<double> span_of(const RowSet& rows, const Term& term) {
  if (term.op == Op::kPeriod) return term.period.seconds();
  if (term.type != "date") return std::nullopt;
  const Terms all = rows.root->terms("", rows.root->column_names());
  return std::ranges::count_if(all, &Term::is_time) <= 1 ? std::optional(Period().seconds()) : std::nullopt;
}

/// Counts the rows that have given values. Here a figure is tight if it rests on one of those values.
class RowCounter {
 public:
  RowCounter(const RowSet& rows, const Terms& given) : rows_(rows), given_(parts(given, Op::kColumn)) {}

  Estimate count(const SourceTable& table, const std::optional<std::string>& path, Names known,
                 int depth) const {
    for (const Term& column : given_) {
      if (column.row == path) add_once(known, column.text);
    }
    Estimate estimate;
    for (const Volume& volume : table.volumes) apply(volume, true, table, path, known, depth, estimate);
    for (const Names& unique : table.uniques)
      apply({1, false, unique}, false, table, path, known, depth, estimate);
    return estimate;
  }

  Estimate count_parents(const ForeignKey& key, const std::optional<std::string>& path, const Names& known,
                         int depth) const {
    Names parent_known;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      if (has(known, key.columns[i])) parent_known.push_back(key.parent_columns[i]);
    }
    std::optional<std::string> parent_path;
    for (const Join& join : rows_.joins) {
      if (join.parent == path && join.table == key.parent && same_items(join.from, key.columns))
        parent_path = join.path;
    }
    return count(*key.parent, parent_path, parent_known, depth + 1);
  }

 private:
  /// So many for each value of some columns. Where those are not known, it is so many for each parent.
  void apply(const Volume& volume, bool is_declared, const SourceTable& table,
             const std::optional<std::string>& path, const Names& known, int depth,
             Estimate& estimate) const {
    const Names unknown = without(volume.per, known);
    const bool rests_on_known = has_any(volume.per, known) && (is_declared || unknown.empty());
    std::optional<Figure>& figure = volume.is_rate ? estimate.rate : estimate.ceiling;
    if (unknown.empty()) return lower_to(figure, {volume.amount, rests_on_known});
    for (const ForeignKey& key : table.foreign_keys) {
      if (depth == kLongestChain || key.parent == &table || !has_all(key.columns, unknown)) continue;
      const Estimate parents = count_parents(key, path, known, depth);
      const auto times = [&](Figure count) {
        return Figure{volume.amount * count.amount, rests_on_known || count.is_tight};
      };
      if (parents.ceiling) lower_to(figure, times(*parents.ceiling));
      if (parents.rate && !volume.is_rate) lower_to(estimate.rate, times(*parents.rate));
    }
  }

  const RowSet& rows_;
  Terms given_;
};

/// How many different values the groups have, all together.
std::optional<double> count_groups(const RowSet& rows, const RowCounter& counter, const Terms& location,
                                   Terms groups) {
  double count = 1;
  for (const ForeignKey& key : rows.root->foreign_keys) {
    const Terms columns = rows.root->terms("", key.columns);
    if (!has_any(groups, columns) || !has_all(location, without(columns, groups))) continue;
    const Names known = mapped(without(columns, groups), &Term::text);
    const std::optional<Figure> parents = counter.count_parents(key, "", known, 0).ceiling;
    if (!parents) return std::nullopt;
    count *= parents->amount;
    groups = without(groups, columns);
    for (const Join& join : rows.joins) {
      if (join.parent.empty() && same_items(join.from, key.columns))
        std::erase_if(groups, [&](const Term& group) { return group.row.starts_with(join.path); });
    }
  }
  for (const Term& group : groups) {
    const std::optional<double> distinct = rows.source_of(group).type.distinct;
    if (!distinct) return std::nullopt;
    count *= *distinct;
  }
  return count;
}

/// Turns an estimate of the rows into one of their groups.
void estimate_groups(const Table& table, const RowCounter& counter, Estimate& estimate) {
  Terms groups;
  std::optional<double> group_span;
  for (const Column& column : table.with_role(Role::kClustering)) {
    const Term& group = behind_null_guard(column.term);
    const std::optional<double> span = span_of(table.rows, group);
    if (span) group_span = std::min(*span, group_span.value_or(*span));
    if (!span) add_once(groups, group);
  }
  if (estimate.ceiling) estimate.ceiling->is_tight = false;
  if (estimate.rate) estimate.rate->is_tight = false;
  if (!group_span) estimate.rate.reset();
  const std::optional<double> count = count_groups(table.rows, counter, table.location, groups);
  if (count && group_span) lower_to(estimate.rate, {*count / *group_span, true});
  if (count && !group_span) lower_to(estimate.ceiling, {*count, true});
}

}  // namespace

Estimate estimate_partition(const Table& table) {
  Terms given;
  std::optional<double> span;
  for (const Term& term : table.location) {
    const std::optional<double> own = span_of(table.rows, term);
    if (own) span = std::min(*own, span.value_or(*own));
    if (term.op != Op::kPeriod) given.push_back(term);
  }
  const RowCounter counter(table.rows, given);
  Estimate estimate = counter.count(*table.rows.root, "", {}, 0);
  estimate.span = span;
  const bool is_by_time_alone = std::ranges::all_of(
      table.location, [&](const Term& term) { return span_of(table.rows, term).has_value(); });
  if (estimate.rate) estimate.rate->is_tight |= is_by_time_alone;
  if (estimate.ceiling) estimate.ceiling->is_tight |= table.location.empty();
  if (table.is_counters && (!estimate.ceiling || estimate.ceiling->amount > 1))
    estimate.additions = estimate.rate;
  const auto grow_for = [&](double seconds) {
    if (estimate.rate) lower_to(estimate.ceiling, {estimate.rate->amount * seconds, estimate.rate->is_tight});
  };
  if (span) grow_for(*span);
  if (table.ttl > 0) grow_for(static_cast<double>(table.ttl));
  if (table.is_counters) {
    estimate_groups(table, counter, estimate);
    if (span) grow_for(*span);
  }
  return estimate;
}

}  // namespace sibila::design

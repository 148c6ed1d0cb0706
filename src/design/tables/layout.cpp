#include "design/tables/layout.h"

#include <fmt/core.h>

#include "base/text.h"
#include "design/model/lists.h"
#include "design/tables/column_names.h"
#include "design/tables/demand.h"
#include "design/tables/spread.h"

namespace sibila::design {
namespace {

void add_column(Table& table, const Term& term, Role role, bool is_descending = false) {
  if (!table.holding(term)) table.columns.push_back({"", term, role, is_descending});
}

void add_key(Table& table, const Query& leader) {
  for (const Term& term : table.location) add_column(table, term, Role::kPartition);
  for (const Term& term : known_terms(leader)) add_column(table, term, Role::kClustering);
  bool is_descending = false;
  for (const Ordering& ordering : needed_order(leader)) {
    is_descending = ordering.is_descending.value_or(is_descending);
    add_column(table, ordering.term, Role::kClustering, is_descending);
  }
  for (const Term& group : leader.groups) add_column(table, group, Role::kClustering);
  if (table.is_counters || identifies_row(table.rows, mapped(table.columns, &Column::term))) return;
  for (const Term& term : table.rows.root->terms("", table.rows.root->key))
    add_column(table, term, Role::kClustering);
}

void add_values(Table& table, const Query& query) {
  Terms values = mapped(query.outputs, &NamedTerm::term);
  if (table.is_counters) {
    // A counter cannot be deleted and used again, so a group that is gone is one whose count is zero.
    if (!query.is_one_total) values.push_back(row_count());
    for (const Term& total : parts(values, Op::kTotal))
      add_column(table, total, table.is_view() ? Role::kTotal : Role::kCounter);
    return;
  }
  add_each_once(values, mapped(query.filters, &Equality::attribute));
  const bool merges = find_by(query.equalities, true, &Equality::is_list) != nullptr;
  for (const Sort& sort : query.order) {
    if (merges) values.push_back(behind_null_guard(sort.term));
  }
  for (const Term& value : values) {
    if (!table.holding(or_placeholder(value))) add_column(table, value, Role::kRegular);
  }
}

/// Whether all the rows of a partition join to the same row at `path`.
bool is_fixed_by_partition(const Table& table, const std::string& path) {
  if (path.empty()) return false;
  const Join& join = table.rows.join_at(path);
  const auto is_located = [&](const Names& unique) {
    return has_all(table.location, join.table->terms(path, unique));
  };
  return has_all(table.location, table.rows.from_terms(join)) ||
         std::ranges::any_of(join.table->uniques, is_located) || is_fixed_by_partition(table, join.parent);
}

bool can_own_statics(const Table& table, const Join& join) {
  Terms structure = mapped(table.key(), &Column::term);
  add_each_once(structure, table.rows.conditions);
  const Terms columns = parts(structure, Op::kColumn);
  return same_items(table.location, table.rows.from_terms(join)) &&
         !find_by(columns, join.path, &Term::row) && !find_by(table.rows.joins, join.path, &Join::parent);
}

void mark_statics(Table& table, bool allows_owners) {
  if (table.is_view() || table.with_role(Role::kClustering).empty()) return;
  for (Column& column : table.columns) {
    if (column.role != Role::kRegular) continue;
    const std::string path = parts({column.term}, Op::kColumn).front().row;
    if (!is_fixed_by_partition(table, path)) continue;
    const bool is_owned = allows_owners && can_own_statics(table, table.rows.join_at(path));
    if (is_owned) add_once(table.owner_paths, path);
    // A static that is written with a row would expire with that row, before the others.
    if (is_owned || table.ttl == 0) column.role = Role::kStatic;
  }
}

/// How strong the signs are that a column holds when its row was inserted, which is all that a rate tells of.
int insertion_signs(const SourceColumn& column) {
  const std::string name = to_lower(column.name);
  if (name.contains("updat") || name.contains("modif")) return 0;
  const bool is_named_so = name.contains("creat") || name.contains("insert");
  return (column.defaults_to_now ? 2 : 0) + (is_named_so ? 1 : 0);
}

struct BucketTime {
  std::optional<Term> term;
  bool is_guess = false;
};

/// What to cut buckets from: the column that a query names, a time in the key, or the time of insertion.
BucketTime bucket_time(const Table& table, const Query& leader) {
  const Terms known = known_terms(leader);
  const Terms in_key = without(mapped(table.with_role(Role::kClustering), &Column::term), known);
  Terms times = in_key;
  // With no location, buckets of any other time would turn the query into a scan of them all.
  if (table.location.empty() && times.size() > 1) times.resize(1);
  if (!table.location.empty() && !table.is_counters)
    add_each_once(times, without(table.rows.root->terms("", table.rows.root->column_names()), known));
  std::erase_if(times, [&](const Term& term) {
    return !term.is_time() || term.op == Op::kIf || table.rows.may_be_null(term);
  });
  if (times.empty()) return {};
  for (const Query* query : table.queries) {
    for (const Term& time : times) {
      if (query->bucket_column == parts({time}, Op::kColumn).front()) return {time};
    }
  }
  if (has(in_key, times.front())) return {times.front()};
  const auto signs = [&](const Term& time) { return insertion_signs(table.rows.source_of(time)); };
  const Term best = *std::ranges::max_element(times, {}, signs);
  return {best, signs(best) == 0 || std::ranges::count(times, signs(best), signs) > 1};
}

void ask_for_time(Table& table, const Term& guess) {
  const SourceTable& root = *table.rows.root;
  table.question += fmt::format(
      "{}Is {} the time at which a row of {} is inserted? The size of the buckets rests on that. {}",
      table.question.empty() ? "" : " ", guess.text, root.name,
      root.place.is_in_answers() ? "If another is, name it in answer 3."
      : table.queries.front()->is_support
          ? "Give that column DEFAULT now()."
          : fmt::format("Give that column DEFAULT now(), or name it above the query: `-- bucket: {} of {}`.",
                        table.bucket->period.describe(), guess.text));
}

Column constant_partition() {
  return {"", constant("0", "int"), Role::kPartition};
}

std::shared_ptr<Table> make_directory(const Table& table) {
  auto directory = std::make_shared<Table>(
      Table{.kind = table.kind, .rows = table.rows, .ttl = table.ttl, .location = table.location});
  for (const Term& term : table.location) directory->columns.push_back(*table.holding(term));
  if (table.location.empty()) {
    directory->columns.push_back(constant_partition());
    directory->columns[0].name = unused_name("part", {table.holding(*table.bucket)->name});
  }
  const Column* time = table.holding(table.bucket->of[0]);
  directory->columns.push_back(
      {table.holding(*table.bucket)->name, *table.bucket, Role::kClustering, time && time->is_descending});
  if (table.is_view()) {
    // As a view of totals, it has a bucket for as long as that has a row.
    directory->is_counters = true;
    const std::string count = unused_name("row_count", mapped(directory->columns, &Column::name));
    directory->columns.push_back({count, row_count(), Role::kTotal});
    directory->rows.keep_joins_for(mapped(directory->columns, &Column::term));
  }
  return directory;
}

/// A view of rows needs its root's whole key among its own, even where a unique set tells the rows apart.
void complete_view_key(Table& view) {
  for (const Term& term : view.rows.root->terms("", view.rows.root->key)) {
    std::erase_if(view.columns, [&](const Column& one) { return one.term == term && !one.is_key(); });
    if (!view.holding(term))
      view.columns.insert(view.columns.begin() + std::ssize(view.key()), {"", term, Role::kClustering});
  }
}

}  // namespace

Table lay_out(const std::vector<const Query*>& queries, const Query& leader, const Limits& limits) {
  const Query& first = *queries.front();
  Table plain{.kind = first.wants_view ? Table::Kind::kView : Table::Kind::kCopy,
              .rows = first.rows,
              .is_counters = first.is_grouped,
              .ttl = first.is_grouped ? 0 : first.rows.root->keep_seconds,
              .queries = queries,
              .location = first.location.empty() ? known_terms(first) : first.location};
  std::optional<Period> wanted;
  for (const Query* query : queries) {
    add_each_once(plain.rows.joins, query->rows.joins);
    if (query->bucket) wanted = query->bucket;
  }
  // To time_bucket, seven days are a week, which starts on a Monday.
  if (plain.is_view() && wanted && wanted->unit == Period::Unit::kDay && wanted->length % 7 == 0)
    wanted = Period{wanted->length / 7, Period::Unit::kWeek, wanted->zone};
  add_key(plain, leader);
  for (const Query* query : queries) add_values(plain, *query);
  plain.rows.keep_joins_for(mapped(plain.columns, &Column::term));

  const BucketTime time = bucket_time(plain, leader);
  const auto cut = [&](bool allows_owners) {
    Table table = plain;
    mark_statics(table, allows_owners);
    spread(table, time.term, wanted, limits);
    return table;
  };
  Table table = cut(true);
  // An owner could not name all the partitions that hold its statics.
  if (!table.owner_paths.empty() && (table.bucket || table.shard)) table = cut(false);

  if (table.bucket && table.holding(*table.bucket)) {
    // The same term is there already: as a value, which can go, or in the key, where no bucket would add
    // anything.
    std::erase_if(table.columns,
                  [&](const Column& one) { return one.term == *table.bucket && !one.is_key(); });
    if (table.holding(*table.bucket)) table.bucket.reset();
  }
  if (table.bucket && time.is_guess) ask_for_time(table, *time.term);
  std::vector<Column> derived;
  if (table.bucket) derived.push_back({"", *table.bucket, Role::kPartition});
  if (table.shard) derived.push_back({"", *table.shard, Role::kPartition});
  if (table.location.empty() && derived.empty()) derived.push_back(constant_partition());
  table.columns.insert(table.columns.begin() + std::ssize(table.location), derived.begin(), derived.end());
  if (table.is_view() && !table.is_counters) complete_view_key(table);
  name_columns(table);
  if (std::ranges::any_of(queries, [&](const Query* query) { return needs_directory(*query, table); }))
    table.directory = make_directory(table);
  return table;
}

}  // namespace sibila::design

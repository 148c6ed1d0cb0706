#include "design/writes/scope.h"

#include <ranges>

#include "design/model/lists.h"

namespace sibila::design {
namespace {

bool is_row(const Row& row, const SourceTable& table, const Names& by, const Terms& values) {
  return row.table == &table && row.by == by && row.values == values;
}

/// The step that reads the `used` columns of `row`, which then uses its values.
Step read_step(Step::Kind kind, const Row& row, Supports& supports, Terms& used) {
  Names columns;
  for (const SourceColumn& column : row.table->columns) {
    const auto is_it = [&](const Term& term) { return term.row == row.name && term.text == column.name; };
    if (std::ranges::any_of(used, is_it)) columns.push_back(column.name);
  }
  if (columns.empty()) columns = row.table->key;
  add_each_once(used, parts(row.values, Op::kColumn));
  return {.kind = kind,
          .row = row.name,
          .source = row.table->name,
          .reading = supports.reading(*row.table, row.by, row.values, columns),
          .is_required = kind == Step::Kind::kRead && row.is_present};
}

}  // namespace

Term Row::column(const std::string& column_name) const {
  const auto found = std::ranges::find(by, column_name);
  return is_present && found != by.end() ? values[found - by.begin()] : table->term(name, column_name);
}

Terms Row::columns(const Names& names) const {
  return mapped(names, [&](const std::string& one) { return column(one); });
}

Row Scope::new_row(const SourceTable& table, const Names& by, const Terms& values, bool is_present) {
  const std::string name =
      names_.emplace_back(unused_name(table.name.substr(table.name.find('.') + 1), names_));
  return {name, &table, by, values, is_present};
}

bool Scope::gives_any(const Terms& values) const {
  return std::ranges::any_of(parts(values, Op::kColumn), [&](const Term& column) {
    return column.row == row_.name || find_by(reads_, column.row, &Row::name);
  });
}

const Row& Scope::look_up(const SourceTable& table, const Names& by, const Terms& values) {
  if (outer_ && !gives_any(values)) return outer_->look_up(table, by, values);
  for (const Row& row : reads_) {
    if (is_row(row, table, by, values) && !row.is_present) return row;
  }
  return reads_.emplace_back(new_row(table, by, values, false));
}

Scope& Scope::for_each(const SourceTable& table, const Names& by, const Terms& values) {
  for (Scope& loop : loops_) {
    if (is_row(loop.row_, table, by, values)) return loop;
  }
  return loops_.emplace_back(*this, new_row(table, by, values, true));
}

void Scope::write(Write statement, bool is_counter) {
  if (!statement.when.is_false()) (is_counter ? counts_ : writes_).push_back(std::move(statement));
}

std::vector<Step> Scope::steps(Supports& supports) const {
  Terms used;
  return steps(supports, used);
}

/// From the last step to the first, since what is used decides what is read.
std::vector<Step> Scope::steps(Supports& supports, Terms& used) const {
  std::vector<Step> backwards;
  const auto use = [&](const Terms& terms) { add_each_once(used, parts(terms, Op::kColumn)); };
  for (const std::vector<Write>* writes : {&counts_, &writes_}) {
    for (const Write& write : *writes) {
      use(write.statement.values);
      use({write.when});
    }
    if (!writes->empty())
      backwards.push_back(
          {.kind = writes == &counts_ ? Step::Kind::kCounterBatch : Step::Kind::kBatch, .writes = *writes});
  }
  for (const Step& run : runs_) {
    use(mapped(run.values, &NamedTerm::term));
    use({run.when});
    backwards.push_back(run);
  }
  for (const Scope& loop : std::views::reverse(loops_)) {
    std::vector<Step> body = loop.steps(supports, used);
    if (body.empty()) continue;
    backwards.push_back(read_step(Step::Kind::kForEach, loop.row_, supports, used));
    backwards.back().steps = std::move(body);
  }
  for (const Row& row : std::views::reverse(reads_)) {
    if (row.must_check || find_by(used, row.name, &Term::row))
      backwards.push_back(read_step(Step::Kind::kRead, row, supports, used));
  }
  return {backwards.rbegin(), backwards.rend()};
}

}  // namespace sibila::design

#include "design/tables/column_names.h"

#include "design/model/lists.h"

namespace sibila::design {
namespace {

/// What a column stands for: a placeholder stands for the value.
const Term& meaning(const Term& term) {
  return term.op == Op::kIf ? behind_null_guard(term) : term;
}

bool is_root_column(const Term& term) {
  return term.op == Op::kColumn && term.row.empty();
}

std::string proposed_name(const Table& table, const Term& term, const Names& taken) {
  if (is_root_column(term)) return term.text;
  for (const Query* query : table.queries) {
    const NamedTerm* alias = find_by(query->aliases, term, &NamedTerm::term);
    if (alias && !has(taken, alias->name)) return alias->name;
  }
  if (term == table.bucket) return "bucket";
  const auto operand = [&] { return proposed_name(table, term.of[0], taken); };
  switch (term.op) {
    case Op::kColumn: {
      const std::string& source = table.rows.table_at(term.row).name;
      return has(taken, term.text) ? source.substr(source.find('.') + 1) + "_" + term.text : term.text;
    }
    case Op::kPeriod: return operand() + "_" + std::string(term.period.unit_name());
    case Op::kLower: return operand() + "_lower";
    case Op::kIsNull: return operand() + "_is_null";
    case Op::kShard: return "shard";
    case Op::kTotal: {
      const Terms counted = parts({term}, Op::kColumn);
      return (counted.empty() ? "row" : counted.back().text) + "_count";
    }
    default: return "part";
  }
}

}  // namespace

void name_columns(Table& table) {
  Names taken = mapped(table.rows.root->columns, &SourceColumn::name);
  if (table.is_counters) {
    std::erase_if(taken, [&](const std::string& name) {
      const Term own = table.rows.root->term("", name);
      return !table.holding(own) && !table.holding(or_placeholder(own));
    });
  }
  for (Column& column : table.columns) {
    const Term& term = meaning(column.term);
    const std::string name = proposed_name(table, term, taken);
    column.name = is_root_column(term) ? name : taken.emplace_back(unused_name(name, taken));
  }
}

}  // namespace sibila::design

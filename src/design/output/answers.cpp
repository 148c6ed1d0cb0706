// Why each table has its key.
#include "base/text.h"
#include "design/model/lists.h"
#include "design/output/prose.h"
#include "design/tables/demand.h"

namespace sibila::design {
namespace {

constexpr std::string_view kFifthQuestion = "Can the partition grow without a ceiling?";

std::string describe_known(const Query& query) {
  const Names known = mapped(query.equalities, [&](const Equality& one) {
    return query.rows.describe(one.attribute) + (one.is_list ? " (several)" : "");
  });
  std::string answer = known.empty() ? "None." : listed(known) + ".";
  if (!query.filters.empty())
    answer += fmt::format(" That is one row, whose {} the server then tests.",
                          query.rows.describe(mapped(query.filters, &Equality::attribute)));
  if (!query.rows.conditions.empty())
    answer +=
        fmt::format(" Rows are copied only where {}.", query.rows.describe(all_of(query.rows.conditions)));
  return answer;
}

std::string describe_location(const Table& table) {
  Names parts = mapped(table.location, [&](const Term& term) { return table.holding(term)->name; });
  if (table.bucket) parts.emplace_back("a bucket of time");
  if (table.shard) parts.emplace_back("a shard");
  return parts.empty() ? "None, so all the rows share one constant partition." : listed(parts) + ".";
}

std::string describe_order(const Query& query, const Table& table) {
  Names parts;
  const Terms further = without(known_terms(query), table.location);
  if (!further.empty()) parts.push_back("One " + query.rows.describe(further));
  if (!query.range.empty()) parts.push_back("A range of " + query.rows.describe(query.range));
  Names order;
  for (const Ordering& one : needed_order(query)) {
    if (one.is_descending)
      order.push_back(table.holding(one.term)->name + (*one.is_descending ? " descending" : " ascending"));
  }
  if (!order.empty()) parts.push_back("By " + join(order, ", then "));
  return parts.empty() ? "None." : join(parts, ". ") + ".";
}

std::string describe_identity(const Query& query, const Table& table) {
  const Terms key = mapped(table.key(), &Column::term);
  if (table.is_counters) return "Its group: the key is all that is grouped by.";
  const SourceTable& root = *table.rows.root;
  const Names& unique = *std::ranges::find_if(
      root.uniques, [&](const Names& one) { return has_all(key, root.terms("", one)); });
  Terms added = without(root.terms("", unique), known_terms(query));
  added = without(added, mapped(needed_order(query), &Ordering::term));
  return fmt::format(
      "{}, as in {}.{}", listed(unique), root.name,
      added.empty() ? "" : fmt::format(" The key adds {} for that.", table.rows.describe(added)));
}

}  // namespace

std::vector<Answer> five_answers(const Served& served) {
  const Query& query = *served.query;
  const Table& table = *served.table;
  return {{"Which values does the application know?", describe_known(query)},
          {"Which of them lead to one partition?", describe_location(table)},
          {"What order or range is needed inside it?", describe_order(query, table)},
          {"What makes a row unique?", describe_identity(query, table)},
          {kFifthQuestion, table.growth + (table.question.empty() ? "" : " " + table.question)}};
}

std::string purpose_of(const Design& design, const Table& table) {
  for (const Table& other : design.tables) {
    if (other.directory.get() == &table)
      return fmt::format("Lists the buckets of {} that have {}a row, so that a read skips the others.",
                         other.name, table.is_view() ? "" : "had ");
  }
  if (table.kind == Table::Kind::kBase || !table.queries.front()->is_support) return "";
  if (table.has_duty(Query::Duty::kClaims))
    return fmt::format("Keeps {} unique in {}: a row claims its value here before it is written.",
                       table.rows.describe(table.location), table.rows.root->name);
  return fmt::format("For the write plan, which must find rows of {} by {}. {} {}", table.rows.root->name,
                     table.rows.describe(table.location), kFifthQuestion, table.growth);
}

}  // namespace sibila::design

#include <algorithm>
#include <array>

#include "base/overloaded.h"
#include "base/text.h"
#include "check/rules.h"
#include "cql/print.h"

namespace sibila::check {
namespace {

using TermKind = cql::Term::Kind;

template <typename Test>
bool any_part(const cql::Term& term, const Test& test) {
  return test(term) ||
         std::ranges::any_of(term.parts, [&](const auto& part) { return any_part(part, test); });
}

bool is_clock_call(const cql::Term& term) {
  constexpr std::array kClocks{"now", "currenttimestamp", "current_timestamp", "currenttimeuuid",
                               "current_timeuuid"};
  return term.kind == TermKind::kCall && std::ranges::count(kClocks, term.text) > 0;
}

/// The values that a write gives its key columns by = or IN.
std::map<std::string, std::span<const cql::Term>> key_terms(const cql::Write& write) {
  std::map<std::string, std::span<const cql::Term>> terms;
  for (const auto& [kind, columns, key, comparison] : write.where) {
    if (comparison.op != cql::Operator::kEq && comparison.op != cql::Operator::kIn) continue;
    for (const std::string& column : columns) terms[column] = comparison.terms;
  }
  return terms;
}

std::map<std::string, std::span<const cql::Term>> key_terms(const cql::Insert& insert) {
  std::map<std::string, std::span<const cql::Term>> terms;
  for (std::size_t i = 0; i < insert.columns.size(); ++i) terms[insert.columns[i]] = {&insert.values[i], 1};
  return terms;
}

class WriteRules {
 public:
  WriteRules(const cql::Write& write, const Judging& judging)
      : judging_(judging),
        table_(*judging.catalog.schema().find_table(write.table.keyspace, write.table.name)),
        history_(judging.catalog.history(table_)),
        expires_(write.options.ttl ? write.options.ttl->text != "0"
                                   : table_.options.default_time_to_live > 0) {
    judge_in(write.where, table_, judging);
  }

  void judge(const cql::Insert& insert) {
    note_rows(key_terms(insert));
    std::vector<std::string> nulls;
    for (std::size_t i = 0; i < insert.columns.size(); ++i) {
      if (insert.values[i].kind == TermKind::kNull) nulls.push_back(insert.columns[i]);
    }
    if (nulls.empty()) return;
    judging_.report(Severity::kNote, Rule::kNullWrite,
                    fmt::format("Inserting null into {} of {} writes a tombstone, which reads must then pass",
                                join(nulls), table_.name),
                    "Unless it erases an older value, leave the column out, or leave its marker unset.");
  }

  void judge(const cql::Update& update) {
    using Kind = cql::Assignment::Kind;
    if (std::ranges::any_of(update.assignments, [&](const cql::Assignment& assignment) {
          return table_.find_column(assignment.target.column)->kind == schema::ColumnKind::kRegular;
        })) {
      note_rows(key_terms(update));
    }
    for (const auto& [target, kind, value] : update.assignments) {
      const types::Type& type = *table_.find_column(target.column)->type;
      if (!type.is_collection() || type.frozen) continue;
      if (type.kind == types::TypeKind::kList && (target.element || kind == Kind::kSubtract))
        report_list_read(target.column);
      if ((kind == Kind::kAdd || kind == Kind::kPrepend) && !expires_)
        history_.additions.try_emplace(target.column, judging_.place);
      const bool replaces = kind == Kind::kSet && !target.element;
      if (replaces || kind == Kind::kSubtract || value.kind == TermKind::kNull)
        history_.shrunk_collections.insert(target.column);
      if (replaces && (value.kind == TermKind::kMarker || !value.parts.empty()))
        report_overwrite(target.column);
    }
  }

  void judge(const cql::Delete& deletion) {
    if (deletion.targets.empty()) {
      history_.has_deletions = true;
      const bool is_of_one_row =
          key_terms(deletion).size() == table_.partition_key_size + table_.clustering_size;
      (is_of_one_row ? history_.has_single_row_deletions : history_.has_wider_deletions) = true;
    }
    for (const cql::Target& target : deletion.targets) {
      history_.shrunk_collections.insert(target.column);
      if (target.element && table_.find_column(target.column)->type->kind == types::TypeKind::kList)
        report_list_read(target.column);
    }
  }

 private:
  void note_rows(const std::map<std::string, std::span<const cql::Term>>& terms) {
    if (expires_) history_.has_expiring_writes = true;
    const auto given = table_.clustering_size == 1 ? terms.find(table_.clustering()[0].name) : terms.end();
    if (given != terms.end() && !given->second.empty() && any_part(given->second[0], is_clock_call))
      history_.takes_key_from_clock = true;
  }

  void report_list_read(const std::string& column) const {
    judging_.report(
        Severity::kWarning, Rule::kListRead,
        fmt::format("To find that element, the server reads the whole list {} first, and a write in "
                    "between is missed",
                    column),
        "Use a set or a map, whose elements are written without a read.");
  }

  void report_overwrite(const std::string& column) const {
    judging_.report(
        Severity::kNote, Rule::kCollectionOverwrite,
        fmt::format("Replacing the whole of {} in {} writes a range tombstone each time", column,
                    table_.name),
        "Add and remove elements with + and -, or declare it frozen if it is always written whole.");
  }

  const Judging& judging_;
  const schema::Table& table_;
  TableHistory& history_;
  bool expires_;
};

/// The partitions that some writes of a batch name.
struct NamedPartitions {
  std::set<std::string> known;
  /// Those that depend on markers or functions: two that are spelled differently may be one.
  std::set<std::string> possible;

  template <typename Write>
  void add(const Write& write, const cql::Parsed& parsed, const schema::Table& table) {
    const auto terms = key_terms(write);
    std::string key;
    bool is_known = true;
    for (const schema::Column& column : table.partition_key()) {
      // INSERT JSON has none.
      if (!terms.contains(column.name)) return;
      for (const cql::Term& term : terms.at(column.name)) {
        const bool is_marker = term.kind == TermKind::kMarker;
        key += (is_marker ? parsed.markers[term.marker].value_or(std::to_string(term.marker))
                          : cql::to_cql(term)) +
               ',';
        is_known = is_known && term.is_constant();
      }
    }
    if (is_known) known.insert(key);
    possible.insert(std::move(key));
  }
};

void judge_batch(const cql::Batch& batch, const cql::Parsed& parsed, const Judging& judging) {
  // What a logged batch is for: the copies of a row in several tables, or its move within one.
  const bool is_logged = batch.kind == cql::Batch::Kind::kLogged;
  std::map<std::pair<const schema::Table*, std::size_t>, NamedPartitions> groups;
  bool is_conditional = false;
  for (const cql::Modification& statement : batch.statements) {
    std::visit(
        [&](const auto& write) {
          const schema::TablePtr table =
              judging.catalog.schema().find_table(write.table.keyspace, write.table.name);
          groups[{is_logged ? table.get() : nullptr, is_logged ? statement.index() : 0}].add(write, parsed,
                                                                                             *table);
          is_conditional =
              is_conditional || write.if_exists || write.if_not_exists || !write.conditions.empty();
        },
        statement);
  }
  std::size_t known = 0;
  std::size_t possible = 0;
  for (const auto& [group, partitions] : groups) {
    known = std::max(known, partitions.known.size());
    possible = std::max(possible, partitions.possible.size());
  }
  if (possible < 2 || is_conditional) return;
  judging.report(known > 1 ? Severity::kWarning : Severity::kNote, Rule::kMultiPartitionBatch,
                 fmt::format("This batch {} {} partitions{}, which is slower than separate writes{}",
                             known > 1 ? "writes" : "may write", known > 1 ? known : possible,
                             is_logged ? " of one table" : "", is_logged ? "" : ", and not atomic"),
                 "Send the writes side by side. Batch those of one partition, or the copies of one row in a "
                 "logged batch.");
}

}  // namespace

void judge_writes(const cql::Parsed& parsed, const Judging& judging) {
  const auto judge_one = [&](const std::derived_from<cql::Write> auto& write) {
    WriteRules(write, judging).judge(write);
  };
  if (const auto* batch = std::get_if<cql::Batch>(&parsed.statement)) {
    for (const cql::Modification& write : batch->statements) std::visit(judge_one, write);
    return judge_batch(*batch, parsed, judging);
  }
  std::visit(Overloaded{judge_one, [](const auto&) {}}, parsed.statement);
}

}  // namespace sibila::check

#include "design/writes/operations.h"

#include "design/model/lists.h"
#include "design/writes/copy_writer.h"

namespace sibila::design {
namespace {

using OnDelete = ForeignKey::OnDelete;

class OperationPlanner {
 public:
  OperationPlanner(const SourceTables& sources, const std::vector<Table>& tables, Supports& supports)
      : sources_(sources), tables_(tables), supports_(supports) {
    find_deletes_that_matter();
  }

  std::vector<Operation> plan_all() {
    std::vector<Operation> operations;
    for (const SourceTable& source : sources_) {
      if (source.key.empty()) continue;
      std::vector<Operation> own{{Operation::Kind::kInsert, &source}};
      for (const Names& columns : update_groups(source))
        own.push_back({Operation::Kind::kUpdate, &source, columns});
      if (source.is_deleted_from) own.push_back({Operation::Kind::kDelete, &source});
      for (Operation& operation : own) {
        plan(operation);
        if (!operation.steps.empty()) operations.push_back(std::move(operation));
      }
    }
    return operations;
  }

  /// They come first, and as a part of their own: they may change what the rest reads.
  void add_cascades(const Row& subject, Scope& scope) const {
    for (const SourceTable& child : sources_) {
      for (const ForeignKey& key : child.foreign_keys) {
        const std::optional<Operation> cascade =
            key.parent == subject.table ? cascade_of(child, key) : std::nullopt;
        if (!cascade) continue;
        Scope& loop = scope.for_each(child, key.columns, subject.columns(key.parent_columns));
        Step run{.kind = Step::Kind::kRun, .operation = cascade->name()};
        for (const std::string& name : child.key) run.values.push_back({name, loop.row().column(name)});
        if (&child == subject.table && key.on_delete == OnDelete::kCascade)
          run.when = negation(are_same(loop.row().columns(child.key), subject.columns(child.key)));
        loop.run(std::move(run));
      }
    }
  }

 private:
  bool touches_copies(const Operation& operation) const {
    return std::ranges::any_of(tables_,
                               [&](const Table& table) { return !effects_on(table, operation).empty(); });
  }

  /// The operation that ON DELETE sets off in the child, if it has anything to do.
  std::optional<Operation> cascade_of(const SourceTable& child, const ForeignKey& key) const {
    if (key.on_delete == OnDelete::kRefuse || child.key.empty()) return std::nullopt;
    if (key.on_delete == OnDelete::kCascade)
      return has(deletes_that_matter_, &child) ? std::optional(Operation{Operation::Kind::kDelete, &child})
                                               : std::nullopt;
    const Operation update{Operation::Kind::kUpdate, &child, key.columns};
    return !has_any(key.columns, child.key) && touches_copies(update) ? std::optional(update) : std::nullopt;
  }

  void find_deletes_that_matter() {
    for (const SourceTable& source : sources_) {
      if (touches_copies({Operation::Kind::kDelete, &source})) deletes_that_matter_.push_back(&source);
    }
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const SourceTable& child : sources_) {
        for (const ForeignKey& key : child.foreign_keys) {
          if (cascade_of(child, key)) has_grown |= add_once(deletes_that_matter_, key.parent);
        }
      }
    }
  }

  /// A foreign key changes as one. Columns that change in place, in the same tables, share a plan.
  std::vector<Names> update_groups(const SourceTable& source) const {
    Names rest = source.column_names();
    std::erase_if(rest, [&](const std::string& name) { return !source.may_update(name); });
    std::vector<Names> groups;
    for (const ForeignKey& key : source.foreign_keys)
      add_once(groups, without(key.columns, without(key.columns, rest)));
    for (const Names& group : groups) rest = without(rest, group);
    std::map<Names, std::size_t> group_of;
    for (const std::string& name : rest) {
      Names reach;
      for (const Table& table : tables_) {
        for (const auto& [path, effect] : effects_on(table, {Operation::Kind::kUpdate, &source, {name}})) {
          const bool is_alone =
              effect == Effect::kMove || (!path.empty() && has(table.rows.join_at(path).to, name));
          reach.insert(reach.end(), {table.name, path, is_alone ? name : ""});
        }
      }
      const auto [found, is_new] = group_of.emplace(reach, groups.size());
      if (is_new) groups.emplace_back();
      groups[found->second].push_back(name);
    }
    std::erase(groups, Names());
    return groups;
  }

  static Row stored_row(const SourceTable& source) {
    return {"old", &source, source.key, source.terms("key", source.key), true};
  }

  void plan(Operation& operation) {
    const SourceTable& source = *operation.table;
    Names names{"key", "old", "new", kPosition, kFetched};
    if (operation.kind == Operation::Kind::kDelete) {
      Scope cascades(names);
      add_cascades(cascades.add_subject(stored_row(source)), cascades);
      operation.steps = cascades.steps(supports_);
    }
    Scope scope(names);
    Row inserted{"new", &source};
    const bool is_insert = operation.kind == Operation::Kind::kInsert;
    Row& subject = is_insert ? inserted : scope.add_subject(stored_row(source));
    for (const Table& table : tables_) {
      write_copies(table, {operation, subject}, scope);
      // To take from a counter twice does harm, as to delete twice does not.
      subject.must_check |= table.is_counters && !effects_on(table, operation).empty();
    }
    std::ranges::move(scope.steps(supports_), std::back_inserter(operation.steps));
  }

  const SourceTables& sources_;
  const std::vector<Table>& tables_;
  Supports& supports_;
  std::vector<const SourceTable*> deletes_that_matter_;
};

}  // namespace

std::vector<Operation> plan_operations(const SourceTables& sources, const std::vector<Table>& tables,
                                       Supports& supports) {
  return OperationPlanner(sources, tables, supports).plan_all();
}

std::vector<Step> plan_cascades(const SourceTables& sources, const std::vector<Table>& tables,
                                Supports& supports, const Row& subject, Names& names) {
  Scope scope(names);
  OperationPlanner(sources, tables, supports).add_cascades(subject, scope);
  return scope.steps(supports);
}

}  // namespace sibila::design

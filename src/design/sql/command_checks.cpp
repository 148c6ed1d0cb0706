// What the schema makes of a write, where no procedure can do the same.
#include "design/model/lists.h"
#include "design/sql/command_reader.h"

namespace sibila::design {
namespace {

/// The tables that may lose rows, by ON DELETE CASCADE, when a row of `origin` is deleted.
std::vector<const SourceTable*> swept_tables(const SourceTables& tables, const SourceTable& origin) {
  std::vector<const SourceTable*> swept;
  for (std::size_t next = 0; next <= swept.size(); ++next) {
    const SourceTable* parent = next == 0 ? &origin : swept[next - 1];
    for (const SourceTable& child : tables) {
      for (const ForeignKey& key : child.foreign_keys) {
        if (key.parent == parent && key.on_delete == ForeignKey::OnDelete::kCascade) add_once(swept, &child);
      }
    }
  }
  return swept;
}

}  // namespace

Result<> CommandReader::check_rules(Node write, const SourceTable& written, Operation::Kind kind,
                                    const Names& columns) {
  for (const WriteRule& rule : written.rules) {
    if (rule.violation || !concerns(rule, {kind, &written, columns})) continue;
    return unplanned(write,
                     fmt::format("{} has {} ({}), and no plan can do what that does at this write.",
                                 written.name, rule.what, rule.place.describe()),
                     {"If the application sees to it, take it out of the input."});
  }
  return {};
}

Result<> CommandReader::check_assignments(Node targets) {
  const Names names = command_.assigned_columns();
  if (has_any(names, table().key))
    return unplanned(targets, "A change of primary key has no plan.",
                     {"Delete the row, and insert it again."});
  if (const Names excluded = without(names, table().updated_columns.value_or(names)); !excluded.empty()) {
    return unplanned(targets,
                     fmt::format("The `-- writes:` of {} has no update of {}, so there is no plan for it.",
                                 table().name, listed(excluded)),
                     {"Add the update to that comment."});
  }
  for (const SourceTable& child : model_.tables) {
    for (const ForeignKey& key : child.foreign_keys) {
      if (key.parent == &table() && has_any(names, key.parent_columns))
        return unhandled(targets, fmt::format("A change of what rows of {} refer to", child.name));
    }
  }
  return check_rules(targets, table(), Operation::Kind::kUpdate, names);
}

/// The rows that a delete cascades to go first, one by one, and cannot be brought back. So nothing may be
/// able to stop it once it has begun.
Result<> CommandReader::check_delete(Node write) {
  using enum ForeignKey::OnDelete;
  if (!table().is_deleted_from) {
    return unplanned(
        write, fmt::format("The `-- writes:` of {} has no delete, so there is no plan for it.", table().name),
        {"Add delete to that comment."});
  }
  TRY(check_rules(write, table(), Operation::Kind::kDelete, {}));
  const std::vector<const SourceTable*> swept = swept_tables(model_.tables, table());
  for (const SourceTable* child : swept) TRY(check_rules(write, *child, Operation::Kind::kDelete, {}));
  Names reached;
  for (const SourceTable& child : model_.tables) {
    for (const ForeignKey& key : child.foreign_keys) {
      if (key.parent != &table() && !has(swept, key.parent)) continue;
      if (key.on_delete == kRefuse && (has(swept, key.parent) || has(swept, &child))) {
        return unplanned(
            write,
            fmt::format("Its cascade goes row by row, and the foreign key of {} on {} could stop it "
                        "half done.",
                        child.name, listed(key.columns)),
            {"Give that foreign key ON DELETE CASCADE or SET NULL."});
      }
      if (key.on_delete == kRefuse && child.key.empty())
        return unhandled(write,
                         fmt::format("A foreign key from {}, which has no key and so no table,", child.name));
      if (key.on_delete == kRefuse) continue;
      add_once(reached, child.name);
      if (key.on_delete != kSetNull) continue;
      TRY(check_rules(write, child, Operation::Kind::kUpdate, key.columns));
      const auto may_refuse_null = [&](const std::string& name) {
        return !child.find(name)->is_nullable || std::ranges::any_of(child.rules, [&](const WriteRule& rule) {
          return has(rule.columns, name);
        });
      };
      if (std::ranges::any_of(key.columns, may_refuse_null))
        return unhandled(write,
                         fmt::format("An ON DELETE SET NULL that a constraint of {} may refuse", child.name));
    }
  }
  Names changing = mapped(parts({command_.guard}, Op::kColumn), &Term::text);
  std::erase_if(changing, [&](const std::string& name) { return !table().may_update(name); });
  // With views, the row itself goes first.
  if (model_.has_views || reached.empty() || changing.empty()) return {};
  return unplanned(
      write,
      fmt::format("It reaches rows of {} before its own, and meanwhile {} could change, so that its "
                  "WHERE no longer holds.",
                  listed(reached), listed(changing)),
      {fmt::format("If no update changes that, say which do in the `-- writes:` of {}.", table().name)});
}

}  // namespace sibila::design

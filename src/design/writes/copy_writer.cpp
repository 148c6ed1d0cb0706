#include "design/writes/copy_writer.h"

#include "design/model/lists.h"
#include "design/writes/row_statement.h"

namespace sibila::design {
namespace {

using Columns = std::vector<Column>;
using Kind = Operation::Kind;

Effect effect_at(const Table& table, const std::string& path, const Operation& operation) {
  const Join* join = path.empty() ? nullptr : &table.rows.join_at(path);
  const Names& changed = operation.columns;
  const bool changes_identity = operation.kind != Kind::kUpdate || (join && has_any(changed, join->to));
  const bool changes_values = !values_from(table, path, changed).empty();
  if (has(table.owner_paths, path))
    return changes_identity || changes_values ? Effect::kStatics : Effect::kNone;
  // Where a foreign key holds, no row refers to a key that is just coming or going.
  if (changes_identity && !(join && join->is_certain)) return Effect::kMove;
  Terms structure = mapped(table.is_counters ? table.columns : table.key(), &Column::term);
  add_each_once(structure, table.rows.conditions);
  for (const Join& child : table.rows.joins) add_each_once(structure, table.rows.from_terms(child));
  if (uses(structure, path, changed)) return Effect::kMove;
  return changes_values ? Effect::kInPlace : Effect::kNone;
}

class CopyWriter {
 public:
  CopyWriter(const Table& table, const Change& change, Scope& top)
      : table_(table), change_(change), top_(top) {}

  void run() {
    const auto effects = effects_on(table_, change_.operation);
    const bool moves =
        std::ranges::any_of(effects, [](const auto& one) { return one.second == Effect::kMove; });
    for (const auto& [path, effect] : effects) {
      if (effect == Effect::kStatics) {
        write_statics(table_.rows.join_at(path));
      } else if (!moves) {
        update(path);
      } else if (!path.empty()) {
        move_rows_joined_at(table_.rows.join_at(path));
      }
    }
    // The changed row may join to itself, so its own copy is rewritten whichever path is the cause.
    if (moves && table_.rows.root == change_.operation.table)
      move({&top_, {{"", &change_.subject}}}, all_of({}));
  }

 private:
  /// Loops over the rows that lead to `key` at the end of `join`, down to the root.
  Anchor reach(const Join& join, const Terms& key) const {
    Anchor anchor{&top_};
    if (key == change_.subject.columns(join.to)) anchor.rows[join.path] = &change_.subject;
    Terms values = key;
    for (const Join* step = &join;;) {
      anchor.scope = &anchor.scope->for_each(table_.rows.table_at(step->parent), step->from, values);
      anchor.rows[step->parent] = &anchor.scope->row();
      if (step->parent.empty()) return anchor;
      step = &table_.rows.join_at(step->parent);
      values = anchor.scope->row().columns(step->to);
    }
  }

  void move_rows_joined_at(const Join& join) {
    std::vector<Terms> keys{change_.subject.columns(join.to)};
    if (change_.is(Kind::kUpdate) && !join.is_certain) add_once(keys, change_.after(join.to));
    for (const Terms& key : keys) {
      const Anchor anchor = reach(join, key);
      const SourceTable& root = *table_.rows.root;
      const bool may_be_subject = &root == change_.operation.table && !change_.is(Kind::kInsert);
      const Term is_subject =
          may_be_subject ? are_same(anchor.rows.at("")->columns(root.key), change_.subject.columns(root.key))
                         : any_of({});
      // An update may set the key to what it was. Those rows must then not be counted in both loops.
      const Term is_repeat = key == keys.front() ? any_of({}) : are_same(key, keys.front());
      move(anchor, all_of({negation(is_subject), negation(is_repeat)}));
    }
  }

  void move(const Anchor& anchor, const Term& applies) {
    const Image before(table_.rows, change_, anchor, false);
    const Image after(table_.rows, change_, anchor, true);
    const Term existed = all_of({applies, before.exists()});
    const Term exists = all_of({applies, after.exists()});
    const auto stays = [&](const Table& in) {
      Terms key = mapped(in.key(), &Column::term);
      // What is derived from the rest of the key is the same if that is.
      std::erase_if(key, [&](const Term& term) {
        return term == in.shard ||
               (term == in.bucket && in.holding(term.of[0]) && in.holding(term.of[0])->is_key());
      });
      return are_same(mapped(key, before), mapped(key, after));
    };
    Scope& scope = *anchor.scope;
    if (table_.is_counters) {
      if (!existed.is_false()) scope.write(count(before, '-', existed), true);
      if (!exists.is_false()) scope.write(count(after, '+', exists), true);
    } else {
      // A batch has one write time, at which a delete beats an insert. So a row that stays is not deleted.
      if (!existed.is_false()) {
        const Term goes_on = all_of({all_of(without(conjuncts(exists), conjuncts(existed))), stays(table_)});
        scope.write(erase(before, all_of({existed, negation(goes_on)})));
      }
      const bool is_new = change_.is(Kind::kInsert) && anchor.rows.at("") == &change_.subject;
      if (!exists.is_false()) scope.write(insert(table_, after, exists, !is_new));
    }
    if (!table_.directory || exists.is_false()) return;
    if (exists != existed || !stays(*table_.directory).is_true())
      scope.write(insert(*table_.directory, after, exists, false));
  }

  void update(const std::string& path) {
    const Anchor anchor = path.empty() ? Anchor{&top_, {{"", &change_.subject}}}
                                       : reach(table_.rows.join_at(path),
                                               change_.subject.columns(table_.rows.join_at(path).to));
    const Image before(table_.rows, change_, anchor, false);
    const Image after(table_.rows, change_, anchor, true);
    const Columns values = values_from(table_, path, change_.operation.columns);
    const Columns key = values[0].role == Role::kStatic ? table_.with_role(Role::kPartition) : table_.key();
    const Statement statement =
        update_row(table_, {values, after}, {key, before}, {remaining_ttl(table_, before), change_.version});
    anchor.scope->write({table_.name, statement, before.exists()});
  }

  void write_statics(const Join& join) {
    const Terms from = table_.rows.from_terms(join);
    const auto in_state = [&](bool is_after) {
      return [&, is_after](const Term& term) {
        return replace(term, [&](const Term& part) -> std::optional<Term> {
          if (part.op != Op::kColumn) return std::nullopt;
          const std::string& name =
              part.row == join.path ? part.text : join.to[std::ranges::find(from, part) - from.begin()];
          return is_after ? change_.after(name) : change_.before(name);
        });
      };
    };
    const auto has_key = [&](const Terms& key) {
      Terms tests;
      for (std::size_t i = 0; i < key.size(); ++i) {
        if (key[i].op == Op::kNull || join.table->find(join.to[i])->is_nullable)
          tests.push_back(not_null(key[i]));
      }
      return all_of(tests);
    };
    const Terms old_key = change_.before(join.to);
    const Terms new_key = change_.after(join.to);
    const Columns partition = table_.with_role(Role::kPartition);
    const Columns values = values_from(
        table_, join.path, old_key == new_key ? change_.operation.columns : join.table->column_names());

    const Statement clear = delete_row(table_, values, {partition, in_state(false)}, change_.version);
    top_.write({table_.name, clear, all_of({has_key(old_key), negation(are_same(old_key, new_key))})});
    const std::optional<Term> no_expiry = table_.ttl > 0 ? std::optional(constant("0", "int")) : std::nullopt;
    const Statement set = update_row(table_, {values, in_state(true)}, {partition, in_state(true)},
                                     {no_expiry, change_.version});
    top_.write({table_.name, set, has_key(new_key)});
  }

  Write insert(const Table& into, const Image& row, const Term& when, bool keeps_expiry) const {
    Columns columns = into.columns;
    std::erase_if(columns, [&](const Column& column) {
      return column.role == Role::kStatic && has(into.owner_paths, parts({column.term}, Op::kColumn)[0].row);
    });
    const Using options{keeps_expiry ? remaining_ttl(table_, row) : std::nullopt, change_.version};
    return {into.name, insert_row(into, {columns, row}, options), when};
  }

  Write erase(const Image& row, const Term& when) const {
    return {table_.name, delete_row(table_, {}, {table_.key(), row}, change_.version), when};
  }

  Write count(const Image& row, char sign, const Term& when) const {
    return {table_.name, count_row(table_, sign, row), when};
  }

  const Table& table_;
  const Change& change_;
  Scope& top_;
};

}  // namespace

std::vector<std::pair<std::string, Effect>> effects_on(const Table& table, const Operation& operation) {
  if (table.is_view()) return {};
  Names paths = mapped(table.rows.joins, &Join::path);
  paths.insert(paths.begin(), "");
  std::vector<std::pair<std::string, Effect>> effects;
  for (const std::string& path : paths) {
    if (&table.rows.table_at(path) != operation.table) continue;
    if (const Effect effect = effect_at(table, path, operation); effect != Effect::kNone)
      effects.emplace_back(path, effect);
  }
  return effects;
}

void write_copies(const Table& table, const Change& change, Scope& scope) {
  CopyWriter(table, change, scope).run();
}

}  // namespace sibila::design

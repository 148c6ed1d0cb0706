// The plan of one INSERT, UPDATE or DELETE, for any number of writers at once.
//
//   read the row at SERIAL -> test WHERE and the constraints -> take claims on unique values
//     -> write the row's home, IF it is still as it was read -> give up old claims -> write the copies
//
// The conditional write to the home is the moment at which the statement happens. Before it, nothing that a
// query reads has changed (but for a delete's cascades), so the plan may fail or start again. The home and
// the claims take conditional writes only, and so the changes of one row have one order.
//
// The copies must end in that order too, though writers may reach them in any. So a row with copies has a
// version, which each change raises, and its copies are written with the version as their time. It is taken
// from the clock after the claims, so that it is also later than the last change of any row that had this
// one's key or unique values before.
//
// In a design with views the home is the base table, and its write is the only one: there are no claims, no
// copies to write, and so no versions.
#include "design/writes/procedures.h"

#include <list>
#include <map>

#include "base/result.h"
#include "design/model/lists.h"
#include "design/writes/constraints.h"
#include "design/writes/copy_writer.h"
#include "design/writes/homes.h"
#include "design/writes/operations.h"

namespace sibila::design {
namespace {

constexpr const char* kOldRow = "old";
constexpr const char* kNewRow = "new";
constexpr const char* kStampRow = "stamp";

class CommandPlanner {
 public:
  CommandPlanner(const Command& command, const TablesOfSource& own, const Model& model,
                 const std::vector<Table>& tables, Supports& supports)
      : command_(command),
        source_(*command.table),
        own_(own),
        model_(model),
        tables_(tables),
        supports_(supports) {}

  /// An error says why there can be no procedure.
  Result<Steps> plan() {
    if (command_.kind == Operation::Kind::kInsert) return plan_insert();
    if (command_.by == source_.key) return plan_change(command_.by_values, {}, all_of({}));
    const std::string claim = names_.emplace_back("found");
    return plan_change(source_.terms(claim, source_.key),
                       {find_claimant(claim, source_, command_.by, command_.by_values, supports_)},
                       all_of({}));
  }

  /// What the procedure cannot promise.
  Names caveats() const {
    Names caveats;
    if (!command_.asks.empty())
      caveats.emplace_back(
          "It asks its subqueries first, and does not see a change to their rows after that.");
    if (has_several_writes_) {
      caveats.emplace_back(
          "It is more than one write. If the application dies among them, a copy may stay behind, or a "
          "unique value stay claimed.");
    }
    for (const Names& unique : unclaimed_) {
      caveats.push_back(fmt::format(
          "It checks that {} is unique by reading a view, so two writers of one value at one moment can both "
          "pass. Only a primary key keeps them apart.",
          listed(unique)));
    }
    if (may_miss_a_delete_) {
      caveats.emplace_back(
          "Its IF takes a row that is gone for one of nulls, so it can miss a delete at that moment. A "
          "column "
          "that is NOT NULL, beside the key, would tell them apart.");
    }
    if (checks_foreign_keys_) {
      caveats.emplace_back(
          "It checks a foreign key by reading, so a write to the other row at that moment can break it.");
    }
    if (has_cascades_ && supports_.has_views())
      caveats.emplace_back(
          "Its cascades come after it. If the application dies among them, rows are left that refer to "
          "none.");
    if (has_cascades_) {
      caveats.emplace_back(
          "Its cascades follow the write plan, so nothing else may write or delete those rows meanwhile.");
    }
    return caveats;
  }

 private:
  Result<Steps> plan_insert() {
    const Operation operation{Operation::Kind::kInsert, &source_};
    const Row subject{kNewRow, &source_};
    const Change change{operation, subject, new_version()};
    const std::list<Claim> claims = claims_of(change);
    Steps steps{let_step(kNewRow, command_.inserted)};
    append(steps, check_row(change, command_.inserted));
    append(steps, TRY(look_for_conflicts(change, claims)));
    append(steps, note_foreign_keys(check_parents(change, supports_, names_)));

    const Table& home = *own_.home;
    const Step on_duplicate = !handles_conflict_on(source_.key)
                                  ? fail_as_duplicate(all_of({}), source_, source_.key)
                              : updates_on_conflict() ? restart_step()
                                                      : no_change_step();
    const Statement insertion = insert_row(home, {home.columns, after(change)}, {}, true);
    append(steps, TRY(write(change, claims, insertion, on_duplicate)));
    steps.push_back(done(change));
    return steps;
  }

  bool updates_on_conflict() const { return command_.on_conflict == Command::OnConflict::kUpdate; }

  bool handles_conflict_on(const Names& unique) const {
    return command_.on_conflict != Command::OnConflict::kFail &&
           (command_.by.empty() || same_items(command_.by, unique));
  }

  /// A conflict that ON CONFLICT handles comes before any that is an error. It is read last, so that a rival
  /// which conflicts in both ways is not seen by the error's read alone.
  Result<Steps> look_for_conflicts(const Change& change, const std::list<Claim>& claims) {
    Steps reads;
    Steps errors;
    std::vector<Claim::Holder> handled;
    for (const Claim& claim : claims) {
      Claim::Holder holder = claim.find_holder(supports_, names_);
      if (handles_conflict_on(claim.columns())) {
        handled.push_back(std::move(holder));
      } else {
        append(reads, holder.reads);
        errors.push_back(fail_as_duplicate(holder.is_other_row, source_, claim.columns()));
      }
    }
    // Where nothing else could fail first, the conditional insert itself tells of a duplicate key.
    if (handles_conflict_on(source_.key) &&
        (updates_on_conflict() || !errors.empty() || !source_.foreign_keys.empty())) {
      const std::string row = names_.emplace_back(unused_name("existing", names_));
      const Terms key = change.after(source_.key);
      handled.push_back(
          {{serial_read(row, source_, supports_.reading(source_, source_.key, key, {source_.key[0]}))},
           key,
           not_null(source_.term(row, source_.key[0]))});
    }
    for (const Claim::Holder& holder : handled) {
      append(reads, holder.reads);
      reads.push_back(updates_on_conflict() ? TRY(update_on_conflict(holder))
                                            : no_change_step(holder.is_other_row));
    }
    append(reads, errors);
    return reads;
  }

  Result<Step> update_on_conflict(const Claim::Holder& holder) {
    // The update has a row `new` of its own, so it names the inserted values themselves.
    const auto inserted = [&](const Names& columns) {
      return mapped(columns, [&](const std::string& name) {
        return find_by(command_.inserted, name, &NamedTerm::name)->term;
      });
    };
    const bool is_by_key = command_.by == source_.key;
    const Term still_conflicts =
        is_by_key ? old_row_exists() : are_same(source_.terms(kOldRow, command_.by), inserted(command_.by));
    Steps update = TRY(plan_change(is_by_key ? inserted(source_.key) : holder.key, {}, still_conflicts));
    return Step{.kind = Step::Kind::kIf, .when = holder.is_other_row, .steps = std::move(update)};
  }

  /// An update or a delete of the row with that key, after `steps`. It starts again unless `is_as_seen`.
  Result<Steps> plan_change(const Terms& key, Steps steps, const Term& is_as_seen) {
    const bool deletes = command_.kind == Operation::Kind::kDelete;
    const Operation operation{deletes ? Operation::Kind::kDelete : Operation::Kind::kUpdate, &source_,
                              command_.assigned_columns()};
    const Row subject{kOldRow, &source_, source_.key, key, true};
    const Change change{operation, subject, new_version()};
    const std::list<Claim> claims = claims_of(change);
    const Term guard = before(change)(command_.guard);

    // Its reading waits until it is known which columns are used.
    Steps look{serial_read(kOldRow, source_, {})};
    const Term matches = is_as_seen.is_true() ? all_of({old_row_exists(), guard}) : guard;
    append(look, {restart_step(negation(is_as_seen)), no_change_step(negation(matches))});

    Steps rest = deletes ? prepare_delete(subject, look) : prepare_update(change, claims);
    const Statement statement = change_home(change);
    if (deletes || !command_.assignments.empty())
      append(rest, TRY(write(change, claims, statement, restart_step())));
    // Views find the rows that refer to one that is gone, so its condition can be settled before they go.
    if (deletes && supports_.has_views()) append(rest, cascades_from(subject));
    rest.push_back(done(change));
    if (steps.empty() && is_as_seen.is_true() && needs_no_read(rest, guard)) {
      look_before_failing(rest, look, key);
      return without_read(rest, change, guard);
    }

    append(steps, look);
    append(steps, std::move(rest));
    if (Step* home_write = find_home_write(steps))
      home_write->writes[0].statement = only_if(statement, {compared_columns(steps), before(change)});
    const Reading reading =
        supports_.reading(source_, source_.key, key, columns_used(steps, kOldRow, source_));
    for (Step& step : steps) {
      if (step.row == kOldRow) step.reading = reading;
    }
    return steps;
  }

  Steps prepare_update(const Change& change, const std::list<Claim>& claims) {
    const auto in_old_row = [&](const NamedTerm& one) {
      return NamedTerm{one.name, before(change)(one.term)};
    };
    Steps steps;
    append(steps, {let_step(kNewRow, mapped(command_.assignments, in_old_row))});
    append(steps, check_row(change, command_.assignments));
    for (const Claim& claim : claims) {
      const Claim::Holder holder = claim.find_holder(supports_, names_);
      append(steps, holder.reads);
      steps.push_back(fail_as_duplicate(holder.is_other_row, source_, claim.columns()));
    }
    append(steps, note_foreign_keys(check_parents(change, supports_, names_)));
    return steps;
  }

  Steps prepare_delete(const Row& subject, const Steps& look) {
    Steps steps = note_foreign_keys(check_children(model_.tables, subject, supports_, names_));
    if (supports_.has_views()) return steps;
    append(steps, cascades_from(subject));
    // The cascades may come round to this row, and set one of its columns to null.
    if (has_cascades_ &&
        find_by(source_.foreign_keys, ForeignKey::OnDelete::kSetNull, &ForeignKey::on_delete))
      append(steps, look);
    return steps;
  }

  Steps cascades_from(const Row& subject) {
    Steps cascades = plan_cascades(model_.tables, tables_, supports_, subject, names_);
    has_cascades_ = !cascades.empty();
    return cascades;
  }

  /// Still without its condition.
  Statement change_home(const Change& change) const {
    const Table& home = *own_.home;
    const Cells key{home.key(), before(change)};
    if (change.is(Operation::Kind::kDelete)) return delete_row(home, {}, key, std::nullopt);
    Names columns = change.operation.columns;
    if (own_.has_versions) columns.push_back(source_.version_column);
    return update_row(home, {values_from(home, "", columns), after(change)}, key,
                      {remaining_ttl(home, before(change))});
  }

  /// From the first claim to the last copy. `if_refused` follows if the home does not take its write.
  Result<Steps> write(const Change& change, std::list<Claim> claims, const Statement& to_home,
                      const Step& if_refused) {
    if (supports_.has_views()) {
      if (!change.is(Operation::Kind::kDelete)) add_each_once(unclaimed_, mapped(claims, &Claim::columns));
      claims.clear();
    }
    // The copies are worked out from the state before the change, so their reads come before it.
    Steps copies = write_copies_of(change);
    const auto first_write =
        std::ranges::find_if(copies, [](const Step& step) { return step.kind != Step::Kind::kRead; });
    Steps steps(copies.begin(), first_write);
    copies.erase(copies.begin(), first_write);
    if (reads_from(copies, source_)) {
      return invalid(
          "The rows that copy from its row are found by reading {} itself, which would have changed by then.",
          source_.name);
    }
    has_several_writes_ |= !claims.empty() || !copies.empty();

    Steps call_offs;
    const auto called_off_then = [&](const Step& last) {
      Steps otherwise = call_offs;
      otherwise.push_back(last);
      return otherwise;
    };
    for (const Claim& claim : claims) {
      append(steps, {claim.take(called_off_then(restart_step()))});
      append(call_offs, {claim.call_off()});
    }
    if (own_.has_versions) {
      const Terms last =
          change.is(Operation::Kind::kInsert) ? Terms() : Terms{change.before(source_.version_column)};
      steps.push_back(let_step(kStampRow, {{"version", derive(Op::kNextVersion, "bigint", last)}}));
    }
    steps.push_back(conditional_step(*own_.home, to_home, all_of({}), called_off_then(if_refused)));
    for (const Claim& claim : claims) append(steps, {claim.leave()});
    append(steps, std::move(copies));
    return steps;
  }

  Steps write_copies_of(const Change& change) {
    Scope scope(names_);
    for (const Table* table : own_.copies) write_copies(*table, change, scope);
    if (const Table* directory = own_.home->directory.get(); directory && change.is(Operation::Kind::kInsert))
      scope.write(
          {directory->name, insert_row(*directory, {directory->columns, after(change)}, {}), all_of({})});
    return scope.steps(supports_);
  }

  /// What the home must still hold, for all that the steps worked out from the old row to be true.
  std::vector<Column> compared_columns(const Steps& steps) {
    Names names = without(columns_used(steps, kOldRow, source_), source_.key);
    if (own_.has_versions) names = {source_.version_column};
    // A row that is gone has nulls, so nulls alone would match it, and the update would bring it back.
    const auto is_nullable = [&](const std::string& name) { return source_.find(name)->is_nullable; };
    if (!names.empty() && std::ranges::all_of(names, is_nullable)) add_witness(names);
    return home_columns(names);
  }

  /// Adds a column that no row has null. A base table has no version, so it is the smallest of its own.
  void add_witness(Names& names) {
    if (!supports_.has_views()) return names.push_back(source_.version_column);
    Names candidates = without(source_.column_names(), source_.key);
    std::erase_if(candidates, [&](const std::string& name) { return source_.find(name)->is_nullable; });
    may_miss_a_delete_ |= candidates.empty();
    const auto bytes = [&](const std::string& name) { return source_.find(name)->type.bytes; };
    if (!candidates.empty()) names.push_back(std::ranges::min(candidates, {}, bytes));
  }

  std::vector<Column> home_columns(const Names& names) {
    const Table& home = *supports_.home(source_, names);
    std::vector<Column> columns;
    for (const Term& term : source_.terms("", names)) {
      if (const Column* column = home.holding(term)) columns.push_back(*column);
    }
    return columns;
  }

  Step* find_home_write(Steps& steps) const {
    const auto found = std::ranges::find_if(steps, [&](const Step& step) {
      return step.kind == Step::Kind::kConditional && step.writes[0].table == own_.home->name;
    });
    return found == steps.end() ? nullptr : &*found;
  }

  /// The column of the old row that `condition` makes equal to a given value, and that value.
  static std::optional<NamedTerm> as_equation(const Term& condition) {
    if (condition.op != Op::kCompare || condition.text != "=") return std::nullopt;
    const bool is_mirrored = condition.of[0].op != Op::kColumn;
    const Term& column = condition.of[is_mirrored ? 1 : 0];
    const Term& value = condition.of[is_mirrored ? 0 : 1];
    const bool is_given = value.op == Op::kParameter || value.op == Op::kConstant;
    if (column.op != Op::kColumn || !is_given || value.type != column.type) return std::nullopt;
    return NamedTerm{column.text, value};
  }

  /// Whether the steps have one write of the row, and rest on nothing in it, and CQL's IF can say all of the
  /// guard.
  bool needs_no_read(const Steps& steps, const Term& guard) const {
    Names guarded;
    for (const Term& condition : conjuncts(guard)) {
      const std::optional<NamedTerm> equation = as_equation(condition);
      if (!equation || !add_once(guarded, equation->name)) return false;
    }
    const auto is_plain = [](const Step& step) {
      return step.kind == Step::Kind::kLet || step.kind == Step::Kind::kDone;
    };
    // A base table's write is the only one of its row, so it may also have checks before it and cascades
    // after.
    const bool is_one_write = supports_.has_views()
                                  ? find_by(steps, Step::Kind::kConditional, &Step::kind) != nullptr
                                  : std::ranges::count_if(steps, std::not_fn(is_plain)) == 1;
    return is_one_write && columns_used(steps, kOldRow, source_).empty();
  }

  /// SQL breaks no constraint where no row matches. So a plan that has not read the row does so before it
  /// fails.
  void look_before_failing(Steps& steps, Steps look, const Terms& key) {
    for (Step& step : steps) {
      look_before_failing(step.steps, look, key);
      if (step.kind != Step::Kind::kFail) continue;
      look[0].reading = supports_.reading(source_, source_.key, key, columns_used(look, kOldRow, source_));
      Step guarded{.kind = Step::Kind::kIf, .when = std::exchange(step.when, all_of({})), .steps = look};
      guarded.steps.push_back(std::move(step));
      step = std::move(guarded);
    }
  }

  Steps without_read(Steps steps, const Change& change, const Term& guard) {
    const std::vector<NamedTerm> expected =
        mapped(conjuncts(guard), [](const Term& one) { return *as_equation(one); });
    Step& home_write = *find_home_write(steps);
    Statement& statement = home_write.writes[0].statement;
    statement =
        only_if(statement, {home_columns(mapped(expected, &NamedTerm::name)), [&](const Term& column) {
                              return find_by(expected, column.text, &NamedTerm::name)->term;
                            }});
    home_write.steps = {no_change_step()};
    // In SQL nothing equals null. In CQL's IF, null does.
    Terms given = change.subject.values;
    add_each_once(given, mapped(expected, &NamedTerm::term));
    std::erase_if(given, [](const Term& value) { return value.op == Op::kConstant; });
    Steps all;
    append(all, {no_change_step(any_of(mapped(given, is_null)))});
    append(all, std::move(steps));
    return all;
  }

  /// Those that the change takes or gives up.
  std::list<Claim> claims_of(const Change& change) const {
    std::list<Claim> claims;
    for (const auto& [columns, table] : own_.claims) {
      if (!change.is(Operation::Kind::kUpdate) || has_any(columns, change.operation.columns))
        claims.emplace_back(columns, *table, change);
    }
    return claims;
  }

  Step done(const Change& change) const {
    const ValueOf value_of = change.is(Operation::Kind::kDelete) ? before(change) : after(change);
    return {.kind = Step::Kind::kDone,
            .values = mapped(command_.returning,
                             [&](const NamedTerm& one) { return NamedTerm{one.name, value_of(one.term)}; }),
            .has_changed_row = true};
  }

  Steps note_foreign_keys(Steps steps) {
    checks_foreign_keys_ |= !steps.empty();
    return steps;
  }

  std::optional<Term> new_version() const {
    return own_.has_versions ? std::optional(column_term(kStampRow, "version", "bigint")) : std::nullopt;
  }
  Term old_row_exists() const { return not_null(source_.term(kOldRow, source_.key[0])); }
  static ValueOf before(const Change& change) { return change.in_state(false); }
  static ValueOf after(const Change& change) { return change.in_state(true); }

  const Command& command_;
  const SourceTable& source_;
  const TablesOfSource& own_;
  const Model& model_;
  const std::vector<Table>& tables_;
  Supports& supports_;
  Names names_{"key", kOldRow, kNewRow, kStampRow, kPosition, kFetched};
  std::vector<Names> unclaimed_;  ///< Unique sets that it checks, and takes no claim on.
  bool may_miss_a_delete_ = false;
  bool has_several_writes_ = false;
  bool checks_foreign_keys_ = false;
  bool has_cascades_ = false;
};

}  // namespace

PlannedCommands plan_commands(const Model& model, const std::vector<Table>& tables, Supports& supports) {
  PlannedCommands planned;
  std::map<const SourceTable*, std::optional<TablesOfSource>> by_source;
  for (const Command& command : model.commands) {
    const auto [entry, is_new] = by_source.try_emplace(command.table);
    if (is_new) entry->second = find_tables(*command.table, model, tables, supports);
    if (!entry->second) continue;
    CommandPlanner planner(command, *entry->second, model, tables, supports);
    Result<Steps> steps = planner.plan();
    if (!steps) {
      planned.findings.push_back({Finding::Kind::kUnhandled,
                                  command.place,
                                  command.name,
                                  steps.error().message + " So the write has no plan.",
                                  {"Ask for the joined row in a query of its own, in place of the join."}});
      continue;
    }
    if (command.rows) {
      *steps = Steps{{.kind = Step::Kind::kEach, .steps = *steps, .gathering = command.rows}};
      planned.findings.push_back(
          {Finding::Kind::kUnhandled,
           command.place,
           command.name,
           "It is planned as several changes, since CQL has no transactions. It finds its rows first, and "
           "then "
           "changes them one by one, so a reader may see some changed, and a failure leaves those so.",
           {"If it must be all or nothing, keep what changes together in one row."}});
    }
    steps->insert(steps->begin(), command.asks.begin(), command.asks.end());
    planned.procedures.push_back({command.name, command.place, command.sql, *std::move(steps)});
    for (std::string& caveat : planner.caveats())
      planned.findings.push_back({Finding::Kind::kNote, command.place, command.name, std::move(caveat)});
  }
  return planned;
}

}  // namespace sibila::design

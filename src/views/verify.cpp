#include "views/verify.h"

#include <cmath>

#include "query/functions/number.h"
#include "ring/partition_key.h"
#include "schema/ledger.h"
#include "views/partial.h"
#include "views/publication.h"

namespace sibila::views {
namespace {

constexpr std::size_t kRowsOfStep = 256;
constexpr std::size_t kMembersAtOnce = 4096;
constexpr int kMostLooks = 3;
constexpr std::chrono::milliseconds kPauseBetweenLooks{700};

/// Each is a scan. The first finds what is missing, and the others what is left over.
enum class Stage : char { kSourceRows, kViewRows, kMembers };

/// Floating-point sums depend a little on the order in which they are added.
bool is_same_total(const types::Type& type, const query::Value& wanted, const BytesView* stored) {
  if (!wanted || stored == nullptr) return !wanted && stored == nullptr;
  if (*wanted == *stored || !query::functions::is_floating(type.kind)) return *wanted == *stored;
  const double a = query::functions::to_double(type.kind, *wanted);
  const double b = query::functions::to_double(type.kind, *stored);
  return std::abs(a - b) <= 1e-6 * std::max({std::abs(a), std::abs(b), 1.0});
}

class Verifier {
 public:
  Verifier(Tables& tables, const KeptView& view) : tables_(tables), view_(view) {}

  Async<bool> is_right(Stage stage, const model::RowView& row) {
    if (stage == Stage::kSourceRows) return is_published(key_of(row));
    if (stage == Stage::kMembers) return has_source(row);
    return view_.plan.has_totals ? is_sum_of_members(key_of(row)) : is_derived(row);
  }

 private:
  Async<std::optional<model::RowCopy>> read_view_row(const RowKey& key) {
    return tables_.read_row(view_.table, key, tables_.now());
  }

  Async<Rows> read_member(const LedgerKey& key) {
    return tables_.read(read_of_subject(view_, key.partition, key.subject, key.entry, key.entry + '\0'), 1);
  }

  Async<bool> is_published(RowKey row) {
    const Derivation derived = co_await tables_.derive(view_, row);
    if (!derived.key) co_return true;
    const std::optional<model::RowCopy> stored = co_await read_view_row(*derived.key);
    if (!stored) co_return false;
    if (!view_.plan.has_totals) co_return has_cells(stored->view(), derived);
    const Rows member = co_await read_member(member_key(*derived.key, row));
    if (member.empty()) co_return false;
    const BytesView* value = model::find_value(member.front().view().cells, schema::kLedgerValue);
    co_return view_.outlives_rows() || (value != nullptr && *value == encode_member(view_, derived));
  }

  bool has_cells(const model::RowView& stored, const Derivation& derived) const {
    using Content = std::tuple<schema::ColumnId, BytesView, BytesView>;
    std::vector<Content> wanted;
    for (const Derivation::Cell& cell : derived.cells)
      wanted.emplace_back(cell.copied.column, cell.copied.element, cell.copied.value);
    std::vector<Content> found;
    for (const model::CellView& cell : stored.cells) {
      if (cell.column != model::kMarkerColumn && cell.column != view_.table->view.value().source_times)
        found.emplace_back(cell.column, cell.element, cell.value);
    }
    std::ranges::sort(wanted);
    std::ranges::sort(found);
    return wanted == found;
  }

  /// The view's key has its first table's.
  RowKey source_of(const model::RowView& row) const {
    const schema::Table& table = view_.first_table();
    std::vector<BytesView> values(table.partition_key_size + table.clustering_size);
    for (std::size_t i = 0; i < view_.key_outputs.size(); ++i) {
      const query::ViewPlan::Input* input =
          view_.plan.input_of(view_.plan.outputs[view_.key_outputs[i]].value);
      if (input != nullptr && input->source == 0 && input->column->is_key())
        values[static_cast<std::size_t>(input->column - table.columns.data())] = row.key_values[i];
    }
    RowKey key{.clustering =
                   model::encode_prefix(table, std::span(values).subspan(table.partition_key_size))};
    ring::compose_partition_key(std::span<const BytesView>(values).first(table.partition_key_size),
                                key.partition);
    return key;
  }

  Async<bool> is_derived(const model::RowView& row) {
    const RowKey key = key_of(row);
    const RowKey source = source_of(row);
    co_return (co_await tables_.derive(view_, source)).key == key || !co_await read_view_row(key);
  }

  Async<bool> is_sum_of_members(RowKey group) {
    PartialTotal total(view_);
    model::Read members =
        read_of_subject(view_, group.partition, subject_of(Subject::kMember, group.clustering));
    while (true) {
      const Rows page = co_await tables_.read(members, kMembersAtOnce);
      for (const model::RowCopy& member : page) co_await total.add(member.view());
      if (page.size() < kMembersAtOnce) break;
      continue_after(members, page.back().view());
    }
    const std::optional<model::RowCopy> stored = co_await read_view_row(group);
    if (!stored || total.is_empty()) co_return !stored && total.is_empty();
    for (std::size_t output = 0; output < view_.columns.size(); ++output) {
      const schema::Column& column = *view_.columns[output];
      if (column.is_key()) continue;
      const query::Value wanted = co_await total.result(output);
      if (!is_same_total(*column.type, wanted, model::find_value(stored->view().cells, column.id)))
        co_return false;
    }
    co_return true;
  }

  Async<bool> has_source(const model::RowView& member) {
    if (entry_in(member).size() < sizeof(std::uint64_t)) co_return false;
    const RowKey group{Bytes(member.partition_key), Bytes(subject_in(member).substr(1))};
    const RowKey source = co_await decode_row_key(entry_in(member).substr(sizeof(std::uint64_t)));
    co_return (co_await tables_.derive(view_, source)).key == group ||
        (co_await read_member(member_key(group, source))).empty();
  }

  Tables& tables_;
  const KeptView& view_;
};

model::Read scan_for(Stage stage, const KeptView& view) {
  model::Read scan{.table = stage == Stage::kSourceRows ? view.plan.sources.front().table : view.table,
                   .slices = {model::Slice()}};
  if (stage == Stage::kMembers) {
    const Bytes first = subject_of(Subject::kMember, {});
    scan = read_of_subjects(view, {}, first, Bytes{static_cast<char>(first[0] + 1)});
  }
  scan.partitions = model::TokenRange();
  return scan;
}

/// Gives those that are still wrong.
Async<std::vector<const model::RowView*>> look_at(Tables& tables, Verifier& verifier, Stage stage,
                                                  std::vector<const model::RowView*> rows) {
  std::vector<Async<bool>> looking;
  for (const model::RowView* row : rows) looking.push_back(verifier.is_right(stage, *row));
  std::vector<Result<bool>> verdicts = co_await cluster::results_of(tables.runtime, std::move(looking));
  std::vector<const model::RowView*> wrong;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!co_await std::move(verdicts[i])) wrong.push_back(rows[i]);
  }
  co_return wrong;
}

}  // namespace

Async<Verified> verify_step(Tables& tables, PlansPtr plans, schema::Generation view, Bytes position) {
  const KeptView* kept = plans->find(view);
  if (kept == nullptr) co_return invalid("The view has been dropped or truncated");
  const Stage last = kept->plan.has_totals && !kept->outlives_rows() ? Stage::kMembers : Stage::kViewRows;
  const Stage stage = position.empty() ? Stage::kSourceRows : static_cast<Stage>(position.front());
  if (stage < Stage::kSourceRows || stage > last) co_return invalid("That is no position of this view");
  const model::Projection keys_only;
  model::Read scan = scan_for(stage, *kept);
  scan.projection = &keys_only;
  if (position.size() > 1) {
    const Result<RowKey> after = decode_row_key(BytesView(position).substr(1));
    if (!after) co_return invalid("That is no position of this view");
    scan.after = {after->partition, after->clustering};
  }
  const Rows page = co_await tables.read(std::move(scan), kRowsOfStep);

  Verifier verifier(tables, *kept);
  std::vector<const model::RowView*> suspects;
  for (const model::RowCopy& row : page) suspects.push_back(&row.view());
  for (int look = 0; look < kMostLooks && !suspects.empty(); ++look) {
    if (look > 0) co_await tables.runtime.sleep(kPauseBetweenLooks);
    suspects = co_await look_at(tables, verifier, stage, std::move(suspects));
  }
  Verified verified{std::ssize(page), std::ssize(suspects)};
  if (page.size() == kRowsOfStep) {
    verified.next_position = static_cast<char>(stage);
    append_row_key(verified.next_position, key_of(page.back().view()));
  } else if (stage != last) {
    verified.next_position = static_cast<char>(static_cast<char>(stage) + 1);
  }
  co_return verified;
}

}  // namespace sibila::views

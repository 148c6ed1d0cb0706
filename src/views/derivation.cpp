#include "views/derivation.h"

#include "ring/partition_key.h"
#include "store/record.h"

namespace sibila::views {
namespace {

/// A row with more expiries than this is due at the next of them.
constexpr std::size_t kMostExpiriesForeseen = 8;

using KeyValues = boost::container::small_vector<BytesView, 8>;

bool has_source(std::uint32_t present, std::size_t source) {
  return (present >> source & 1) != 0;
}

/// Nothing if no row can have those values for its key.
std::optional<RowKey> key_from(const schema::Table& table, const KeyValues& values, Bytes& originals) {
  if (std::ranges::any_of(values, [](BytesView value) { return value.size() > ring::kMaxKeySize; }))
    return std::nullopt;
  const std::span all(values.data(), values.size());
  RowKey key;
  ring::compose_partition_key(all.first(table.partition_key_size), key.partition);
  if (key.partition.empty() || key.partition.size() > ring::kMaxKeySize) return std::nullopt;
  model::Clustering clustering;
  model::encode_clustering(table, all.subspan(table.partition_key_size), clustering);
  key.clustering = std::move(clustering.key);
  originals = std::move(clustering.originals);
  return key;
}

/// Adds the expression's value, which `computed` may have to hold. False if it is null.
bool add_key_value(const query::Expression& expression, const query::Scope& scope, Scratch& computed,
                   KeyValues& values) {
  const query::ValueView value = query::evaluate(expression, scope, computed).value_or(std::nullopt);
  if (value) values.push_back(*value);
  return value.has_value();
}

}  // namespace

Derivation::Derivation(const KeptView& view, std::optional<model::RowCopy> row, Seconds now)
    : view_(&view), now_{.time = now} {
  add_row(std::move(row));
}

std::optional<std::size_t> Derivation::next_source() const {
  if (!has_source_row() || rows_.size() == view_->plan.sources.size()) return std::nullopt;
  return rows_.size();
}

Timestamp Derivation::source_written_at() const {
  return std::ranges::min(rows_.front().value().view().cells, {}, &model::CellView::timestamp).timestamp;
}

void Derivation::join(std::optional<model::RowCopy> parent) {
  SIBILA_CHECK(next_source());
  add_row(std::move(parent));
}

void Derivation::add_row(std::optional<model::RowCopy> row) {
  Seconds end = store::kNeverLive;
  if (row) {
    now_.present |= 1U << rows_.size();
    for (const model::CellView& cell : row->view().cells) end = std::max(end, cell.expires_at);
  }
  source_ends_.push_back(end);
  rows_.push_back(std::move(row));
  if (!has_source_row()) return;
  load_cells(now_);
  if (const std::optional<std::size_t> source = next_source()) {
    parents.push_back(parent_key(*source, now_));
  } else {
    finish();
  }
}

void Derivation::load_cells(Moment& moment) const {
  const query::ViewPlan& plan = view_->plan;
  moment.cells.clear();
  for (schema::ColumnId id = 0; id < plan.inputs.size(); ++id) {
    const auto& [source, column] = plan.inputs[id];
    if (!has_source(moment.present, source)) continue;
    const model::RowView& row = rows_[source].value().view();
    if (column->is_key()) {
      const auto position = static_cast<std::size_t>(column - plan.sources[source].table->columns.data());
      moment.cells.push_back({id, {}, row.key_values[position], store::kNoTimestamp, source_ends_[source]});
      continue;
    }
    for (model::CellView cell : row.cells_of(*column)) {
      cell.column = id;
      if (cell.expires_at > moment.time) moment.cells.push_back(cell);
    }
  }
}

std::optional<RowKey> Derivation::parent_key(std::size_t source, const Moment& moment) const {
  const query::ViewPlan::Source& joined = view_->plan.sources[source];
  const model::RowView row = moment.row();
  Scratch computed;
  KeyValues values;
  for (const query::Expression& part : joined.key) {
    if (!add_key_value(part, view_->plan.scope_of(row), computed, values)) return std::nullopt;
  }
  Bytes unused_originals;
  return key_from(*joined.table, values, unused_originals);
}

std::optional<Derivation::Moment> Derivation::later_moment(Seconds time) const {
  Moment moment{.time = time, .present = 1};
  load_cells(moment);
  for (std::size_t source = 1; source < rows_.size(); ++source) {
    const std::optional<RowKey> wanted = parent_key(source, moment);
    if (wanted && wanted != parents[source - 1]) return std::nullopt;
    if (!wanted || source_ends_[source] <= time) continue;
    moment.present |= 1U << source;
    load_cells(moment);
  }
  return moment;
}

std::optional<RowKey> Derivation::view_key(const Moment& moment, Bytes& key_originals) const {
  const query::ViewPlan& plan = view_->plan;
  for (std::size_t source = 1; source < plan.sources.size(); ++source) {
    if (!plan.sources[source].is_left_joined && !has_source(moment.present, source)) return std::nullopt;
  }
  const model::RowView row = moment.row();
  const query::Scope scope = plan.scope_of(row);
  if (plan.filter && !plan.filter->passes(scope)) return std::nullopt;
  Scratch computed;
  KeyValues values;
  for (const std::size_t output : view_->key_outputs) {
    if (!add_key_value(plan.outputs[output].value, scope, computed, values)) return std::nullopt;
  }
  return key_from(*view_->table, values, key_originals);
}

bool Derivation::is_computed(std::size_t output) const {
  const query::ViewPlan& plan = view_->plan;
  return !view_->columns[output]->is_key() &&
         (plan.has_totals || plan.input_of(plan.outputs[output].value) == nullptr);
}

void Derivation::take_cells() {
  const query::ViewPlan& plan = view_->plan;
  const model::RowView row = now_.row();
  for (std::size_t output = 0; output < plan.outputs.size(); ++output) {
    const query::Expression& value = plan.outputs[output].value;
    const schema::Column& column = *view_->columns[output];
    if (is_computed(output)) {
      computed_.resize(plan.outputs.size());
      const query::Value& result = computed_[output] = query::evaluate_for_view(value, plan.scope_of(row));
      Timestamp written_at = 0;
      for (const schema::Column* input : value.columns()) {
        for (const model::CellView& cell : row.cells_of(*input))
          written_at = std::max(written_at, cell.timestamp);
      }
      if (result) cells.push_back({{column.id, {}, *result, written_at}, expires_at, output});
    } else if (!column.is_key()) {
      for (model::CellView cell : row.cells_of(*value.column)) {
        cell.column = column.id;
        cell.timestamp = cell.timestamp == store::kNoTimestamp ? 0 : cell.timestamp;
        cells.push_back({cell, std::min(cell.expires_at, expires_at), output});
      }
    }
  }
}

std::vector<Seconds> Derivation::expiries() const {
  std::vector<Seconds> times;
  const auto add = [&](Seconds time) {
    if (time > now_.time && time < source_expires_at()) times.push_back(time);
  };
  std::ranges::for_each(source_ends_, add);
  for (const model::CellView& cell : now_.cells) {
    if (view_->is_tested[cell.column]) add(cell.expires_at);
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  return times;
}

bool Derivation::age(const Moment& moment) {
  const query::ViewPlan& plan = view_->plan;
  Bytes unused_originals;
  const std::optional<RowKey> later_key = view_key(moment, unused_originals);
  if (later_key != key) expires_at = std::min(expires_at, moment.time);
  if (!key || expires_at <= moment.time) return !later_key;

  const model::RowView row = moment.row();
  for (Cell& cell : cells) {
    const bool has_lost_its_source =
        !is_computed(cell.output) &&
        !has_source(moment.present, plan.input_of(plan.outputs[cell.output].value)->source);
    if (has_lost_its_source) cell.expires_at = std::min(cell.expires_at, moment.time);
  }
  bool is_shown = true;
  for (std::size_t output = 0; output < plan.outputs.size(); ++output) {
    if (!is_computed(output)) continue;
    const query::Value value = query::evaluate_for_view(plan.outputs[output].value, plan.scope_of(row));
    const auto cell = std::ranges::find(cells, output, &Cell::output);
    if (cell != cells.end() && value != computed_[output])
      cell->expires_at = std::min(cell->expires_at, moment.time);
    if (value && (cell == cells.end() || cell->expires_at <= moment.time)) is_shown = false;
  }
  return is_shown;
}

void Derivation::finish() {
  key = view_key(now_, originals);
  if (!view_->outlives_rows()) expires_at = source_expires_at();
  if (key) take_cells();
  if (view_->outlives_rows()) return;

  std::size_t foreseen = 0;
  for (const Seconds time : expiries()) {
    const std::optional<Moment> moment =
        ++foreseen > kMostExpiriesForeseen ? std::nullopt : later_moment(time);
    if (moment && age(*moment)) continue;
    due = time;
    break;
  }
  for (Cell& cell : cells) {
    cell.expires_at = std::min(cell.expires_at, expires_at);
    if (is_computed(cell.output)) cell.copied.expires_at = cell.expires_at;
  }
  // A total falls only when it is worked out again.
  if (!key || !view_->plan.has_totals) return;
  due = std::min(due, expires_at);
  for (const Cell& cell : cells) due = std::min(due, cell.expires_at);
}

}  // namespace sibila::views

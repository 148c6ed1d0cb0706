#include <utility>

#include "base/text.h"
#include "session/access.h"
#include "tools/copy/writer.h"
#include "types/composite.h"

namespace sibila::tools::copy {
namespace {

using Cells = std::span<const Cell>;
using Form = Column::Form;

// A weight is bytes, and an allowance for what a statement or an element costs the server.
constexpr std::size_t kStatementWeight = 256;
constexpr std::size_t kCellWeight = 64;
/// Of a batch, and of the cells in one statement.
constexpr std::size_t kUsualWeight = 128 << 10;
/// Of what waits to be sent, and of a batch that should not be split.
constexpr std::size_t kMostWeight = 2 << 20;

std::size_t weight_of(const Cell& cell) {
  return kCellWeight + cell.key.size() + cell.value.size();
}

std::size_t weight_of(const Statement& statement) {
  return kStatementWeight + session::Access::values_size(statement);
}

template <typename Range>
std::size_t total_weight(const Range& all) {
  std::size_t weight = 0;
  for (const auto& one : all) weight += weight_of(one);
  return weight;
}

/// Takes off the front at least one, and as many as `most` allows.
template <typename T>
std::span<T> take_piece(std::span<T>& all, std::size_t most) {
  std::size_t count = 1;
  for (std::size_t weight = weight_of(all[0]); count < all.size(); ++count) {
    weight += weight_of(all[count]);
    if (weight > most) break;
  }
  return std::exchange(all, all.subspan(count)).first(count);
}

/// The value of the column that has just these cells.
Bytes pack_cells(const Column& column, Cells cells) {
  if (column.form == Form::kWhole) return Bytes(cells[0].value);
  if (column.form == Form::kFields) {
    std::vector<types::FieldValue> fields(cells.back().field + 1);
    for (const Cell& cell : cells) fields[cell.field] = cell.value;
    return types::pack_tuple(fields);
  }
  types::CollectionBuilder collection;
  for (const Cell& cell : cells)
    column.form == Form::kMap ? collection.add(cell.key, cell.value) : collection.add(cell.value);
  return std::move(collection).finish();
}

/// Gathers statements into unlogged batches of one partition each, and sends those side by side.
class Outbox {
 public:
  Outbox(Session& session, StatementOptions options) : session_(session), options_(std::move(options)) {}

  Result<> add(Statement statement) { return add_in_order({&statement, 1}); }

  /// They take effect in their order: as part of one batch or, if too large, as one batch after another.
  Result<> add_in_order(std::span<Statement> statements) {
    const std::size_t weight = total_weight(statements);
    if (open_weight_ + weight > kUsualWeight) close_batch();
    while (!statements.empty()) {
      for (Statement& statement : take_piece(statements, kMostWeight)) {
        open_weight_ += weight_of(statement);
        open_.push_back(std::move(statement));
      }
      if (weight > kMostWeight || closed_weight_ > kMostWeight) TRY(send());
    }
    return {};
  }

  void close_batch() {
    if (open_.empty()) return;
    closed_.push_back(open_.size() == 1 ? std::move(open_[0])
                                        : Statement::batch(BatchKind::kUnlogged, std::move(open_), options_));
    open_.clear();
    closed_weight_ += std::exchange(open_weight_, 0);
  }

  Result<> send() {
    close_batch();
    closed_weight_ = 0;
    for (const Result<Rows>& outcome : session_.execute_all(std::exchange(closed_, {}))) TRY(outcome);
    return {};
  }

 private:
  Session& session_;
  StatementOptions options_;
  std::vector<Statement> open_;
  std::size_t open_weight_ = 0;
  std::vector<Statement> closed_;
  std::size_t closed_weight_ = 0;
};

/// UPDATEs of one column. Each takes a write time, a TTL, a value and the key.
struct ColumnUpdates {
  Prepared set;
  Prepared add;       ///< To a set or a map, or to the front of a list.
  Prepared subtract;  ///< From a list.
  std::vector<Prepared> set_field;
};

/// Makes the statements for one entry.
class EntryWriter {
 public:
  EntryWriter(const Table& table, std::span<const ColumnUpdates> updates, const Entry& entry,
              std::int32_t age_seconds, Outbox& outbox)
      : table_(table), updates_(updates), entry_(entry), age_seconds_(age_seconds), outbox_(outbox) {}

  Result<> write_statics() {
    for (Cells rest = entry_.cells; !rest.empty();) TRY(write_column(take_run(rest, &Cell::column)));
    return {};
  }

  /// The INSERT leaves the marker, and carries the columns that have the marker's stamp: usually all.
  Result<> write_row(const Prepared& insert) {
    Bytes values = encode_key(entry_);
    Cells rest = entry_.cells;
    for (std::size_t i = table_.statics_end; i < table_.columns.size(); ++i) {
      const Cells cells = !rest.empty() && rest[0].column == i ? take_run(rest, &Cell::column) : Cells();
      if (!cells.empty() && is_one_value(cells) && cells[0].stamp == entry_.marker &&
          values.size() < kUsualWeight) {
        append_value(values, pack_cells(table_.columns[i], cells));
        continue;
      }
      append_unset(values);
      if (!cells.empty()) TRY(write_column(cells));
    }
    append_stamp(values, entry_.marker);
    return outbox_.add(session::Access::bind_encoded(insert, std::move(values)));
  }

 private:
  /// A TTL is always given, since the destination's default_time_to_live would fill its place.
  void append_stamp(Bytes& values, Stamp stamp) const {
    append_value(values, big_endian(stamp.written));
    append_value(values, big_endian(stamp.ttl == 0 ? 0 : std::max(stamp.ttl - age_seconds_, 1)));
  }

  Statement update(const Prepared& prepared, Stamp stamp, std::optional<BytesView> value) const {
    Bytes values;
    append_stamp(values, stamp);
    append_value(values, value);
    values += encode_key(entry_);
    return session::Access::bind_encoded(prepared, std::move(values));
  }

  /// Whether all the cells of a column can be written by setting it.
  bool is_one_value(Cells cells) const {
    const Form form = table_.columns[cells[0].column].form;
    const auto has_first_stamp = [&](const Cell& cell) { return cell.stamp == cells[0].stamp; };
    return form == Form::kWhole || (form != Form::kList && total_weight(cells) <= kUsualWeight &&
                                    std::ranges::all_of(cells, has_first_stamp));
  }

  Result<> write_column(Cells cells) {
    const Column& column = table_.columns[cells[0].column];
    const ColumnUpdates& updates = updates_[cells[0].column];
    if (is_one_value(cells))
      return outbox_.add(update(updates.set, cells[0].stamp, pack_cells(column, cells)));
    const auto [oldest, newest] =
        std::ranges::minmax(cells, {}, [](const Cell& cell) { return cell.stamp.written; });
    // As any overwrite does, this deletes just what is older than its own write time.
    TRY(outbox_.add(update(updates.set, {oldest.stamp.written}, std::nullopt)));
    if (column.form == Form::kList) return write_list(column, updates, cells, newest.stamp.written);
    if (column.form == Form::kFields) {
      for (const Cell& cell : cells) {
        if (cell.field >= updates.set_field.size()) return invalid("The type of {} has changed", column.cql);
        TRY(outbox_.add(update(updates.set_field[cell.field], cell.stamp, cell.value)));
      }
      return {};
    }
    for (const Cells piece : stamped_pieces(cells))
      TRY(outbox_.add(update(updates.add, piece[0].stamp, pack_cells(column, piece))));
    return {};
  }

  /// Each write of an element gives it a new position, so those that an earlier try left are taken out first.
  /// The list is built from its end, and so stays before whatever an application has appended since.
  Result<> write_list(const Column& column, const ColumnUpdates& updates, Cells cells, Timestamp newest) {
    std::vector<Statement> steps;
    for (Cells rest = cells; !rest.empty();)
      steps.push_back(update(updates.subtract, {newest}, pack_cells(column, take_piece(rest, kUsualWeight))));
    const std::vector<Cells> pieces = stamped_pieces(cells);
    for (const Cells piece : std::vector(pieces.rbegin(), pieces.rend()))
      steps.push_back(update(updates.add, piece[0].stamp, pack_cells(column, piece)));
    return outbox_.add_in_order(steps);
  }

  /// In order; each has one stamp, and fits in a statement.
  static std::vector<Cells> stamped_pieces(Cells cells) {
    std::vector<Cells> pieces;
    while (!cells.empty()) {
      for (Cells run = take_run(cells, &Cell::stamp); !run.empty();)
        pieces.push_back(take_piece(run, kUsualWeight));
    }
    return pieces;
  }

  const Table& table_;
  std::span<const ColumnUpdates> updates_;
  const Entry& entry_;
  std::int32_t age_seconds_;
  Outbox& outbox_;
};

class CellWriter final : public TableWriter {
 public:
  CellWriter(const Side& to, const Table& table)
      : to_(to), table_(table), options_{.consistency = to.consistency, .idempotent = !reads_first()} {}

  Result<> prepare() {
    std::vector<std::string> names;
    for (const Column& column : table_.columns) {
      if (column.kind != Column::Kind::kStatic) names.push_back(column.cql);
      updates_.push_back(column.kind >= Column::Kind::kStatic ? TRY(prepare_updates(column))
                                                              : ColumnUpdates());
    }
    insert_ =
        TRY(to_.session.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({}) USING TIMESTAMP ? AND TTL ?",
                                            qualified(to_, table_.name), join(names),
                                            join(std::vector<std::string>(names.size(), "?"))),
                                options_));
    return {};
  }

  Result<> write(const Page& page) const override {
    Outbox outbox(to_.session, options_);
    std::span<const BytesView> partition;
    for (const Entry& entry : page.entries) {
      const auto own = std::span(entry.key).first(table_.partition_size);
      if (!std::ranges::equal(std::exchange(partition, own), own)) outbox.close_batch();
      EntryWriter writer(table_, updates_, entry, page.age_seconds(), outbox);
      TRY(entry.is_static ? writer.write_statics() : writer.write_row(insert_));
    }
    return outbox.send();
  }

  bool reads_first() const override {
    return std::ranges::count(table_.columns, Form::kList, &Column::form) > 0;
  }

 private:
  Result<ColumnUpdates> prepare_updates(const Column& column) const {
    const auto prepare_one = [&](const std::string& assignment) {
      return to_.session.prepare(
          fmt::format("UPDATE {} USING TIMESTAMP ? AND TTL ? SET {} WHERE {}", qualified(to_, table_.name),
                      assignment, table_.where(column.kind == Column::Kind::kStatic)),
          options_);
    };
    ColumnUpdates updates{.set = TRY(prepare_one(column.cql + " = ?"))};
    if (column.form == Form::kSet || column.form == Form::kMap)
      updates.add = TRY(prepare_one(fmt::format("{0} = {0} + ?", column.cql)));
    if (column.form == Form::kList) {
      updates.add = TRY(prepare_one(fmt::format("{0} = ? + {0}", column.cql)));
      updates.subtract = TRY(prepare_one(fmt::format("{0} = {0} - ?", column.cql)));
    }
    for (const std::string& field : column.fields)
      updates.set_field.push_back(TRY(prepare_one(fmt::format("{}.{} = ?", column.cql, field))));
    return updates;
  }

  const Side& to_;
  const Table& table_;
  StatementOptions options_;
  Prepared insert_;
  std::vector<ColumnUpdates> updates_;  ///< By column.
};

}  // namespace

Result<std::unique_ptr<TableWriter>> prepare_cell_writer(const Side& to, const Table& table) {
  auto writer = std::make_unique<CellWriter>(to, table);
  TRY(writer->prepare());
  return writer;
}

}  // namespace sibila::tools::copy

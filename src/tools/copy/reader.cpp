#include "tools/copy/reader.h"

#include "session/access.h"
#include "tools/copy/key_ttls.h"
#include "tools/retry.h"
#include "types/composite.h"
#include "types/scalar.h"

namespace sibila::tools::copy {
namespace {

/// The result has the table's columns, the token, and then a write time and a TTL for each column past the
/// key that shows them.
class ResultRow {
 public:
  ResultRow(const Readable& source, const Rows& rows, std::size_t row)
      : source_(source), answer_(session::Access::answer(rows)), row_(row) {}

  std::optional<BytesView> at(std::size_t column) const { return answer_.cell(row_, column); }

  Result<Entry> entry(bool is_static) const {
    const Table& table = source_.table;
    Entry entry{.token = number(at(table.columns.size())).value_or(0), .is_static = is_static};
    entry.key.resize(is_static ? table.partition_size : table.key_size);
    for (std::size_t i = 0; i < entry.key.size(); ++i) entry.key[i] = at(i).value_or("");
    std::size_t times = table.columns.size() + 1;
    for (std::size_t i = table.key_size; i < table.columns.size(); ++i) {
      const std::size_t before = entry.cells.size();
      if (is_static == (i < table.statics_end) && at(i)) add_cells(i, *at(i), entry.cells);
      if (!source_.shows_times(table.columns[i])) continue;
      TRY(stamp_all(std::span(entry.cells).subspan(before), at(times), at(times + 1)));
      times += 2;
    }
    if (!table.has_counters()) guess_times(entry);
    return entry;
  }

 private:
  static std::optional<std::int64_t> number(std::optional<BytesView> bytes) {
    return bytes && !bytes->empty() ? std::optional(types::decode_integer(*bytes)) : std::nullopt;
  }

  /// One for each element or field, null where it has none.
  static std::vector<std::optional<BytesView>> split_times(std::optional<BytesView> list) {
    ByteReader in(list.value_or(""));
    std::vector<std::optional<BytesView>> times;
    for (in.take_big_endian<std::int32_t>(); !in.at_end();) times.push_back(in.take_value());
    return times;
  }

  void add_cells(std::size_t column, BytesView value, std::vector<Cell>& cells) const {
    switch (source_.table.columns[column].form) {
      case Column::Form::kWhole: cells.push_back({.column = column, .value = value}); return;
      case Column::Form::kList:
      case Column::Form::kSet:
        for (const BytesView element : types::split_list(value))
          cells.push_back({.column = column, .value = element});
        return;
      case Column::Form::kMap:
        for (const types::MapEntry& entry : types::split_map(value))
          cells.push_back({.column = column, .key = entry.key, .value = entry.value});
        return;
      case Column::Form::kFields:
        const std::vector<types::FieldValue> fields = types::split_tuple(value);
        for (std::size_t i = 0; i < fields.size(); ++i) {
          if (fields[i]) cells.push_back({.column = column, .field = i, .value = *fields[i]});
        }
    }
  }

  Result<> stamp(Cell& cell, std::optional<BytesView> written, std::optional<BytesView> ttl) const {
    if (!number(written))
      return invalid("The server gave no write time for a cell of {}",
                     source_.table.columns[cell.column].cql);
    cell.stamp.written = *number(written);
    if (number(ttl)) cell.stamp.ttl = static_cast<std::int32_t>(std::max<std::int64_t>(*number(ttl), 1));
    return {};
  }

  /// `cells` are all those of one column.
  Result<> stamp_all(std::span<Cell> cells, std::optional<BytesView> written,
                     std::optional<BytesView> ttl) const {
    if (cells.empty()) return {};
    const Column& column = source_.table.columns[cells[0].column];
    if (column.form == Column::Form::kWhole) return stamp(cells[0], written, ttl);
    const bool has_fields = column.form == Column::Form::kFields;
    std::vector<std::optional<BytesView>> times = split_times(written);
    std::vector<std::optional<BytesView>> ttls = split_times(ttl);
    times.resize(has_fields ? cells.back().field + 1 : cells.size());
    ttls.resize(times.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t place = has_fields ? cells[i].field : i;
      TRY(stamp(cells[i], times[place], ttls[place]));
    }
    return {};
  }

  void guess_times(Entry& entry) const {
    const auto is_known = [&](const Cell& cell) {
      return source_.shows_times(source_.table.columns[cell.column]);
    };
    std::optional<Stamp> marker;
    for (const Cell& cell : entry.cells) {
      if (!is_known(cell)) continue;
      if (!marker) marker = cell.stamp;
      marker->written = std::min(marker->written, cell.stamp.written);
      marker->ttl = marker->ttl == 0 || cell.stamp.ttl == 0 ? 0 : std::max(marker->ttl, cell.stamp.ttl);
    }
    entry.marker = marker.value_or(Stamp{.written = 0, .ttl = source_.table.default_ttl});
    for (Cell& cell : entry.cells) {
      if (!is_known(cell)) cell.stamp = entry.marker;
    }
  }

  const Readable& source_;
  const session::Answer& answer_;
  std::size_t row_;
};

}  // namespace

Bytes encode_key(const Entry& entry) {
  Bytes values;
  for (const BytesView part : entry.key) append_value(values, part);
  return values;
}

const types::Type& Page::type_of(std::size_t column) const {
  return *session::Access::answer(rows).columns()[column].type;
}

std::int32_t Page::age_seconds() const {
  return static_cast<std::int32_t>((std::chrono::steady_clock::now() - read_at) / std::chrono::seconds(1));
}

bool Readable::shows_times(const Column& column) const {
  return !table.has_counters() && (column.form == Column::Form::kWhole || !guesses_element_times);
}

Result<Readable> Readable::prepare(const Side& side, const Table& table, const Settings& settings) {
  Readable readable{side, table, settings.guesses_element_times};
  std::string times;
  bool asks_of_elements = false;
  for (const Column& column : std::span(table.columns).subspan(table.key_size)) {
    if (!readable.shows_times(column)) continue;
    times += fmt::format(", writetime({0}), ttl({0})", column.cql);
    asks_of_elements = asks_of_elements || column.form != Column::Form::kWhole;
  }
  const Result<Prepared> select = side.session.prepare(
      fmt::format("SELECT {0}, token({1}){2} FROM {3} WHERE token({1}) >= ? AND token({1}) <= ?",
                  table.names(0, table.columns.size()), table.names(0, table.partition_size), times,
                  qualified(side, table.name)),
      {.consistency = side.consistency});
  if (!select && select.error().code == ErrorCode::kInvalid && asks_of_elements) {
    return invalid("Cannot read {}: {}. For a server older than Cassandra 5.0, give --guess-element-times",
                   qualified(side, table.name), select.error().message);
  }
  readable.select = TRY(select);
  if (!settings.guesses_key_ttls && session::Access::can_run_as_of(readable.select)) {
    readable.find_row =
        TRY(side.session.prepare(fmt::format("SELECT {} FROM {} WHERE {}", table.columns[0].cql,
                                             qualified(side, table.name), table.where(false))));
    const bool is_sibila = !TRY(read_columns(side.session, "system", "engine")).empty();
    const auto repair = table.options.find("read_repair");
    readable.repairs_by_read_time =
        !is_sibila && (repair == table.options.end() || repair->second != "'NONE'");
  }
  return readable;
}

Result<Page> RangeReader::next() {
  Result<Rows> rows = with_retries([&] { return scan_.next(); });
  if (!rows) {
    return fail(rows.error().code, "Cannot read {}: {}", qualified(source_.side, source_.table.name),
                rows.error().message);
  }
  Page page{.rows = *std::move(rows), .read_at = std::chrono::steady_clock::now()};
  for (std::size_t row = 0; row < page.rows.size(); ++row) TRY(add_entries(page, row));
  if (source_.find_row) TRY(find_key_ttls(source_, page.entries));
  return page;
}

Result<> RangeReader::add_entries(Page& page, std::size_t row) {
  const Table& table = source_.table;
  ResultRow result(source_, page.rows, row);
  if (table.statics_end > table.key_size) {
    partition_.resize(table.partition_size);
    bool is_new = false;
    for (std::size_t i = 0; i < partition_.size(); ++i) {
      if (partition_[i] == result.at(i)) continue;
      partition_[i] = result.at(i);
      is_new = true;
    }
    if (is_new) {
      Entry statics = TRY(result.entry(true));
      if (!statics.cells.empty()) page.entries.push_back(std::move(statics));
    }
  }
  // A partition that has only statics shows as a row with a null for its clustering.
  if (result.at(table.key_size - 1)) page.entries.push_back(TRY(result.entry(false)));
  return {};
}

}  // namespace sibila::tools::copy

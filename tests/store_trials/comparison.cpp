#include "store_trials/comparison.h"

#include "store/counter.h"
#include "store/entries.h"
#include "store/merge/cursor.h"
#include "store/place.h"

namespace sibila::store::trials {
namespace {

std::string describe(const Key& key) {
  return fmt::format("'{}' at {}", key.partition, to_hex(key.suffix));
}

std::string describe(BytesView encoded) {
  Record record;
  if (encoded.empty() || !decode_record(encoded, record)) return "nothing";
  const auto stamp_text = [](const model::Stamp& stamp) {
    return fmt::format("@{} for {} until {}+{}", stamp.timestamp, stamp.ttl, stamp.expires_at,
                       stamp.purge_delay);
  };
  std::string text = record.marker ? "marker " + stamp_text(*record.marker) : "no marker";
  if (!record.originals.empty()) text += ", originals";
  for (const Cell& cell : record.cells) {
    text += fmt::format(", column {} kind {} {} = {}", cell.column, static_cast<int>(cell.kind),
                        stamp_text(cell.stamp), to_hex(cell.value));
  }
  return text;
}

/// The row of an element. Nothing for any other entry.
std::optional<Position> row_of(const Shape& shape, const Key& key) {
  if (!shape.schema) return std::nullopt;
  const BytesView place = place_in(*shape.schema, key.suffix).value();
  return place == key.suffix ? std::nullopt : std::optional(Position(key.with(place)));
}

std::vector<model::CellView> cells_in(const LiveRows& rows, std::size_t row) {
  std::vector<model::CellView> cells;
  for (const model::RowBatch::Column& column : rows.columns()) {
    if (column.values[row])
      cells.push_back(
          {column.id, {}, *column.values[row], column.times[row].timestamp, column.times[row].expires_at});
  }
  return cells;
}

/// Whether a live row's cells are the wanted ones of the record that a reader sees.
bool has_cells_of(BytesView seen, std::span<const model::CellView> cells, const Shape& shape) {
  Record record;
  SIBILA_CHECK(decode_record(seen, record).has_value());
  std::erase_if(record.cells, [](const Cell& cell) { return !cell.has_value(); });
  std::size_t matched = 0;
  for (const model::CellView& cell : cells) {
    if (shape.schema && shape.schema->has_dropped(cell.column, cell.timestamp)) continue;
    const Cell* wanted = record.find(cell.column);
    if (wanted == nullptr || wanted->value != cell.value || wanted->stamp.timestamp != cell.timestamp ||
        wanted->stamp.expires_at != cell.expires_at) {
      return false;
    }
    ++matched;
  }
  return matched == record.cells.size() && record.marker && record.originals.empty();
}

}  // namespace

Bytes Comparison::seen_of(const Read& read, Record record, const Record& row) const {
  if (const Cell* clear = row.find(kCollectionColumn)) record.drop_through(clear->stamp.timestamp);
  if (!read.shows_dead && record.marker && record.marker->expires_at <= now_) record.marker.reset();
  std::erase_if(record.cells, [&](const Cell& cell) {
    return (!read.shows_dead && !cell.is_live(now_)) ||
           (read.shape.schema && read.shape.schema->has_dropped(cell.column, cell.stamp.timestamp));
  });
  for (Cell& cell : record.cells) {
    if (!cell.is_live(now_) || (read.wanted && read.wanted->find(cell.column) == nullptr)) cell.drop_value();
    // A tie between cells is broken by their values, or without those by their purge delays.
    if (!cell.has_value()) cell.stamp.purge_delay = 0;
    // A counter need not remember a deletion that has been purged.
    if (cell.kind == Cell::Kind::kCounter && cell.value.starts_with('\0'))
      cell.value.remove_prefix(kShardSize);
  }
  Bytes encoded;
  if (!record.empty()) encode_record(record, encoded);
  return encoded;
}

Result<Bytes> Comparison::seen_in_store(const Read& read, Cursor& cursor) {
  const std::optional<Position> row = row_of(read.shape, cursor.key());
  const Record& record = *TRY(cursor.record());
  if (!row) return seen_of(read, record, {});
  Cursor at_row(snapshot_, read.shape.id);
  TRY(at_row.open(row->key(), Position::after(row->key()).key()));
  return seen_of(read, record, at_row.is_valid() ? *TRY(at_row.record()) : Record());
}

Comparison::Seen Comparison::seen_in_model(const Read& read) const {
  const TableId table = read.shape.id;
  const Model::Records& records = model_.records(table);
  Seen all;
  for (auto entry = records.lower_bound(read.lower); entry != records.lower_bound(read.upper); ++entry) {
    const Key key = entry->first.key();
    const std::optional<Position> row = row_of(read.shape, key);
    Bytes seen = seen_of(read, model_.record(table, key), row ? model_.record(table, row->key()) : Record());
    if (!seen.empty()) all.emplace_back(entry->first, std::move(seen));
  }
  if (read.backwards) std::ranges::reverse(all);
  return all;
}

Result<std::size_t> Comparison::compare_live_rows(const Read& read, Cursor& cursor,
                                                  std::span<const Seen::value_type> ahead) {
  const Position start(cursor.key());
  const Position& end = read.backwards ? read.lower : read.upper;
  const BytesView bound = same_partition(start.key(), end.key()) ? BytesView(end.suffix) : kEndOfPartition;
  const std::size_t most = 1 + dice_.below(30);
  LiveRows rows;
  TRY(cursor.load_live_rows(now_, bound, most, rows));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i >= most || i >= ahead.size() || ahead[i].first.key() != start.key().with(*rows.suffixes()[i]) ||
        !has_cells_of(ahead[i].second, cells_in(rows, i), read.shape))
      return invalid("Table {}: live row {} from {} differs", read.shape.id, i, describe(start.key()));
  }
  if (rows.size() == 0) return 0;
  const std::size_t last = dice_.one_in(3) ? dice_.below(rows.size()) : rows.size() - 1;
  cursor.move_to_nth_row(last);
  if (cursor.key() != ahead[last].first.key())
    return invalid("Table {}: live row {} from {} is not reached", read.shape.id, last,
                   describe(start.key()));
  TRY(cursor.next());
  return last + 1;
}

Result<> Comparison::compare_walk(const Read& read) {
  const auto differs = [&](const Key& key, BytesView found, BytesView wanted) {
    return invalid("Table {}, {}{}: {} has {}, and not {}", read.shape.id,
                   read.backwards ? "backwards" : "forwards", read.passes_dead ? " past the dead" : "",
                   describe(key), describe(found), describe(wanted));
  };
  const Seen expected = seen_in_model(read);
  auto next = expected.begin();
  // The keys that the cursor may still give.
  Position lower = read.lower;
  Position upper = read.upper;
  const auto note_passed = [&](const Position& passed) {
    if (read.backwards) {
      upper = passed;
    } else {
      lower = Position::after(passed.key());
    }
  };

  Cursor cursor(snapshot_, read.shape.id, read.wanted ? &*read.wanted : nullptr);
  TRY(cursor.open(lower.key(), upper.key(),
                  read.backwards ? Cursor::Direction::kBackwards : Cursor::Direction::kForwards));
  for (int seeks_left = read.seeks ? 4 : 0; cursor.is_valid() || seeks_left > 0;) {
    const bool has_missed_one =
        next != expected.end() && (!cursor.is_valid() || (read.backwards ? next->first.key() > cursor.key()
                                                                         : next->first.key() < cursor.key()));
    if (has_missed_one) break;
    if (seeks_left > 0 && (!cursor.is_valid() || dice_.one_in(25))) {
      --seeks_left;
      const Position target = random_key_within(read);
      TRY(cursor.seek(target.key()));
      lower = read.backwards ? read.lower : target;
      upper = read.backwards ? target : read.upper;
      next = std::ranges::partition_point(
          expected, [&](const auto& seen) { return (seen.first.key() < target.key()) != read.backwards; });
      continue;
    }
    const Position at(cursor.key());
    if (at.key() < lower.key() || at.key() >= upper.key())
      return invalid("Table {}: {} is out of order or out of bounds", read.shape.id, describe(at.key()));
    if (read.visits_live_rows && !dice_.one_in(4)) {
      if (const std::size_t visited = TRY(compare_live_rows(read, cursor, {next, expected.end()}));
          visited > 0) {
        std::advance(next, visited);
        note_passed(std::prev(next)->first);
        continue;
      }
    }
    note_passed(at);
    const bool is_expected = next != expected.end() && next->first.key() == at.key();
    const BytesView wanted = is_expected ? BytesView(next->second) : BytesView();
    if (is_expected) ++next;
    const bool looks = !read.seeks || !dice_.one_in(10);
    if (looks) {
      const Bytes found = TRY(seen_in_store(read, cursor));
      if (found != wanted) return differs(at.key(), found, wanted);
    }
    TRY(looks && read.passes_dead && wanted.empty() ? cursor.pass_dead(now_) : cursor.next());
  }
  if (next != expected.end()) return differs(next->first.key(), "", next->second);
  return {};
}

Result<> Comparison::compare_deletions(const Read& read) {
  Cursor cursor(snapshot_, read.shape.id);
  TRY(cursor.open(read.lower.key(), read.upper.key()));
  std::vector<Fragment> fragments;
  Position from = read.lower;
  for (Fragment found;
       from.key() < read.upper.key() && TRY(cursor.deletions().next_fragment(from.key(), found));) {
    if (found.end_key() <= from.key() || found.start.suffix >= found.end)
      return invalid("Table {}: the deletion from {} is out of order", read.shape.id, describe(from.key()));
    fragments.push_back(found);
    from = found.end_key();
  }
  for (int tries = 0; tries < 12; ++tries) {
    const Position position = random_key_within(read);
    const Key key = position.key();
    if (key == read.upper.key() || key.ends_token) continue;
    const Fragment* newest = TRY(cursor.deletions().newest_at(key));
    const auto found = newest != nullptr ? std::optional(newest->deletion) : std::nullopt;
    const auto listed = std::ranges::find_if(
        fragments, [&](const Fragment& one) { return one.start.key() <= key && key < one.end_key(); });
    const std::optional<model::Deletion> wanted = model_.newest_deletion(read.shape.id, key);
    const bool may_be_purged = wanted && wanted->made_at < purge_before_;
    if (found != (listed != fragments.end() ? std::optional(listed->deletion) : std::nullopt) ||
        (may_be_purged ? found > wanted : found != wanted)) {
      return invalid("Table {}: {} is deleted at {}, and not at {}", read.shape.id, describe(key),
                     found ? found->timestamp : 0, wanted ? wanted->timestamp : 0);
    }
  }
  return {};
}

Position Comparison::random_key(const Shape& shape, BytesView partition) {
  Bytes suffix = shape.row(dice_.below(shape.rows + 1));
  if (dice_.one_in(4)) suffix += dice_.among<Bytes>({Bytes(1, '\0'), big_endian(kCollectionColumn), "\xFE"});
  if (dice_.one_in(8)) suffix = dice_.among<BytesView>({"", "\1", "\2", "\3"});
  return Position(shape.key_of(partition).with(suffix));
}

Position Comparison::random_key_within(const Read& read) {
  const Position key = random_key(read.shape, same_partition(read.lower.key(), read.upper.key())
                                                  ? read.lower.partition
                                                  : read.shape.partition(dice_.below(read.shape.partitions)));
  return std::clamp(key, read.lower, read.upper, Model::ByKey());
}

Result<> Comparison::compare_random_read(const Shape& shape) {
  const bool is_one_partition = !dice_.one_in(3);
  const Bytes first = shape.partition(dice_.below(shape.partitions + 1));
  const Bytes last = is_one_partition ? first : shape.partition(dice_.below(shape.partitions));
  Read read{shape, random_key(shape, first), random_key(shape, last)};
  if (read.upper.key() < read.lower.key()) std::swap(read.lower, read.upper);
  if (dice_.one_in(2)) read.lower.suffix.clear();
  if (dice_.one_in(2)) read.upper.suffix = kEndOfPartition;
  if (!is_one_partition && dice_.one_in(2)) read.lower = dice_.one_in(2) ? kFirstKey : Key{read.lower.token};
  if (!is_one_partition && dice_.one_in(2))
    read.upper = dice_.one_in(2) ? kLastKey : Key{.token = read.upper.token, .ends_token = true};
  if (dice_.one_in(6)) return compare_deletions(read);

  read.backwards = is_one_partition && dice_.one_in(2);
  read.seeks = dice_.one_in(3);
  read.passes_dead = !dice_.one_in(3);
  read.shows_dead = !read.passes_dead && purge_before_ == kNeverLive;
  read.visits_live_rows = !read.shows_dead && dice_.one_in(2);
  if (dice_.one_in(4))
    read.wanted = {.columns = {{.id = static_cast<schema::ColumnId>(dice_.between(2, 6))}}};
  return compare_walk(read);
}

Result<> Comparison::compare_entries(const Bytes& lower, std::size_t most) {
  Entries expected;
  for (const auto& [position, bytes] : model_.records(kEntriesTable)) {
    const Cell cell = model_.record(kEntriesTable, position.key()).cells.front();
    if (cell.has_value() && position.partition >= lower && expected.size() < most)
      expected.emplace_back(position.partition, cell.value);
  }
  if (TRY(list_entries(snapshot_, kEntriesTable, {.lower = lower, .most_entries = most})) != expected)
    return invalid("The entries from '{}' differ", lower);
  const bool is_there = !expected.empty() && expected.front().first == lower;
  if (TRY(get_entry(snapshot_, kEntriesTable, lower)) !=
      (is_there ? std::optional(expected.front().second) : std::nullopt)) {
    return invalid("The entry '{}' differs", lower);
  }
  return {};
}

Result<> Comparison::compare_random_entries() {
  const Bytes prefix(dice_.one_in(2) ? 0 : 9, 'k');
  const Bytes lower = prefix + std::to_string(dice_.below(12));
  return compare_entries(lower, 1 + dice_.below(10));
}

Result<> Comparison::compare_all(std::span<const Shape> shapes) {
  for (const Shape& shape : shapes)
    TRY(compare_walk({.shape = shape,
                      .lower = Position(kFirstKey),
                      .upper = Position(kLastKey),
                      .shows_dead = purge_before_ == kNeverLive}));
  return compare_entries("", SIZE_MAX);
}

Result<std::uint64_t> last_batch_in(Snapshot snapshot) {
  const std::optional<Bytes> number = TRY(get_entry(snapshot, kEntriesTable, kLastBatchKey));
  return number ? load_big_endian<std::uint64_t>(number->data()) : 0;
}

}  // namespace sibila::store::trials

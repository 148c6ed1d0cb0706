#include "node/system/change_event.h"

#include "replica/changes/change.h"
#include "replica/clustering_decoder.h"
#include "replica/keys.h"
#include "types/json.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::node {
namespace {

using store::Cell;

class JsonObject {
 public:
  void add(std::string_view name, std::string_view json) {
    members_ += members_.empty() ? "" : ", ";
    types::append_json_string(members_, name);
    members_.append(": ").append(json);
  }
  void add_number(std::string_view name, std::int64_t number) { add(name, std::to_string(number)); }
  void add_text(std::string_view name, std::string_view text) {
    std::string json;
    types::append_json_string(json, text);
    add(name, json);
  }
  void add_value(std::string_view name, const types::Type& type, BytesView value) {
    std::string json;
    types::append_json(json, type, value);
    add(name, json);
  }

  std::string text() const { return "{" + members_ + "}"; }

 private:
  std::string members_;
};

std::string json_array(const std::vector<JsonObject>& objects) {
  std::string text;
  for (const JsonObject& object : objects) text.append(text.empty() ? "" : ", ").append(object.text());
  return "[" + text + "]";
}

std::string shards_in_json(BytesView shards) {
  std::vector<JsonObject> all;
  for (ByteReader reader(shards); !reader.at_end();) {
    JsonObject& shard = all.emplace_back();
    shard.add_text("id", types::format_uuid(reader.take(store::kShardIdSize)));
    shard.add_number("version", reader.take_big_endian<std::int64_t>());
    shard.add_number("total", reader.take_big_endian<std::int64_t>());
  }
  return json_array(all);
}

/// A place among a partition's rows, in the table's order.
struct RangeBound {
  /// The first clustering values. With none, it is before or after every row.
  JsonObject values;
  std::size_t count = 0;
  /// Whether it lies after the rows that have those values, and not before them.
  bool is_after = false;
};

class ChangeDescriber {
 public:
  explicit ChangeDescriber(const schema::Table& table) : table_(table) {}

  Result<ComputedRow> describe(BytesView change) {
    store::BatchReader reader(change);
    SIBILA_CHECK(reader.next_partition());
    row_["id"] = replica::ChangeId::of(change).hash();
    row_["generation"] = big_endian(reader.table());
    store::Change part;
    if (!reader.next_change(part)) {
      row_["kind"] = "truncate";
      return std::move(row_);
    }
    const std::vector<BytesView> key =
        ring::split_partition_key(reader.partition(), table_.partition_key_size).value();
    for (std::size_t i = 0; i < key.size(); ++i) add_key_value(table_.columns[i], key[i]);
    if (part.kind == store::Change::Kind::kDeletion) {
      TRY(describe_deletion(part));
    } else {
      TRY(describe_write(part, reader));
    }
    row_["key"] = key_.text();
    return std::move(row_);
  }

 private:
  struct WrittenCell {
    /// Null if it has been dropped since.
    const schema::Column* column = nullptr;
    std::optional<Bytes> element;
    Cell cell;
  };

  void add_key_value(const schema::Column& column, BytesView value) {
    key_.add_value(column.name, *column.type, value);
  }

  void add_clustering(BytesView place, BytesView originals) {
    if (!place.starts_with(replica::kRowTag)) return;
    replica::ClusteringDecoder decoder(table_);
    std::vector<BytesView> values(table_.clustering_size);
    decoder.decode(place.substr(1), originals, values);
    for (std::size_t i = 0; i < values.size(); ++i) add_key_value(table_.clustering()[i], values[i]);
  }

  Result<RangeBound> decode_bound(BytesView place) const {
    if (!place.starts_with(replica::kRowTag)) return RangeBound{.is_after = place[0] > replica::kRowTag};
    RangeBound bound;
    ByteReader reader(place.substr(1));
    Bytes value;
    for (const schema::Column& column : table_.clustering()) {
      if (reader.at_end() || static_cast<unsigned char>(reader.rest()[0]) > types::kMaxKeyByte) break;
      types::take_key(reader, *column.type, column.descending, value);
      if (!reader.ok() || !model::are_sound_values({&column, 1}, std::array{BytesView(value)}))
        return replica::damaged("deletion");
      bound.values.add_value(column.name, *column.type, value);
      ++bound.count;
    }
    bound.is_after = !reader.at_end();
    return bound;
  }

  Result<> describe_deletion(const store::Change& deletion) {
    row_["write_time"] = big_endian(deletion.deletion.timestamp);
    const bool has_statics = deletion.suffix == replica::static_place();
    const RangeBound start = TRY(decode_bound(deletion.suffix));
    const RangeBound end = TRY(decode_bound(deletion.end));
    if (has_statics && end.count == 0) {
      row_["kind"] = end.is_after ? "delete_partition" : "delete_row";
    } else if (start.count == table_.clustering_size && !start.is_after &&
               deletion.end == model::after_prefix(Bytes(deletion.suffix))) {
      row_["kind"] = "delete_row";
      add_clustering(deletion.suffix, {});
    } else {
      row_["kind"] = "delete_range";
      JsonObject range;
      range.add("start", start.values.text());
      range.add("start_inclusive", start.is_after ? "false" : "true");
      range.add("end", end.values.text());
      range.add("end_inclusive", end.is_after ? "true" : "false");
      if (has_statics) range.add("statics", "true");
      row_["range"] = range.text();
    }
    return {};
  }

  Result<> describe_write(store::Change part, store::BatchReader& reader) {
    const BytesView place = TRY(replica::place_in(table_, part.suffix));
    BytesView originals;
    store::Record record;
    do {
      if (part.kind != store::Change::Kind::kRecord || !part.suffix.starts_with(place))
        return replica::damaged("change");
      TRY(decode_record(part.record, record));
      if (part.suffix == place) {
        marker_ = record.marker;
        originals = record.originals;
      }
      for (const Cell& cell : record.cells)
        keep_cell(cell, part.suffix.substr(place.size()), record.originals);
    } while (reader.next_change(part));
    add_clustering(place, originals);

    const model::Stamp stamp = main_stamp();
    row_["kind"] = kind_of_write();
    row_["write_time"] = big_endian(stamp.timestamp);
    if (expires(stamp)) {
      row_["ttl"] = types::encode_int(stamp.ttl);
      row_["expires_at"] = big_endian(stamp.expires_at);
    }
    std::vector<JsonObject> cells;
    for (const WrittenCell& written : cells_) {
      if (written.column != nullptr) cells.push_back(describe_cell(written, stamp));
    }
    row_["cells"] = json_array(cells);
    return {};
  }

  /// `element_key` is what follows the row's place in the record's suffix.
  void keep_cell(const Cell& cell, BytesView element_key, BytesView originals) {
    WrittenCell& written = cells_.emplace_back(nullptr, std::nullopt, cell);
    if (!table_.shows(cell.column, cell.stamp.timestamp)) return;
    written.column = table_.find_column(cell.column);
    if (element_key.empty()) return;
    Bytes& element = written.element.emplace(originals);
    ByteReader key(element_key.substr(sizeof(schema::ColumnId)));
    if (originals.empty()) types::take_key(key, *model::element_type(*written.column->type), false, element);
  }

  static bool expires(const model::Stamp& stamp) { return stamp.ttl > 0; }

  /// The event's own: an INSERT's, or that of the latest value, or else of the latest deletion.
  model::Stamp main_stamp() const {
    if (marker_ || cells_.empty()) return marker_.value_or(model::Stamp());
    const auto rank = [](const WrittenCell& written) {
      return std::pair(written.cell.has_value(), written.cell.stamp.timestamp);
    };
    const Cell& latest = std::ranges::max_element(cells_, {}, rank)->cell;
    return latest.has_value() ? latest.stamp : model::Stamp{latest.stamp.timestamp};
  }

  const char* kind_of_write() const {
    const auto has_value = [](const WrittenCell& written) { return written.cell.has_value(); };
    if (marker_) return "insert";
    if (std::ranges::none_of(cells_, has_value)) return "delete_cells";
    return table_.has_counters() ? "increment" : "update";
  }

  static JsonObject describe_cell(const WrittenCell& written, const model::Stamp& of_event) {
    const Cell& cell = written.cell;
    JsonObject object;
    object.add_text("column", written.column->name);
    const types::Type* value_type = add_element(object, written);
    if (!cell.has_value()) {
      object.add("deleted", "true");
    } else if (cell.kind == Cell::Kind::kCounter) {
      object.add_number("value", store::counter_total(cell.value));
      object.add("shards", shards_in_json(cell.value));
    } else if (value_type != nullptr) {
      object.add_value("value", *value_type, cell.value);
    }
    if (cell.stamp.timestamp != of_event.timestamp) object.add_number("write_time", cell.stamp.timestamp);
    if (cell.has_value() &&
        (cell.stamp.ttl != of_event.ttl || cell.stamp.expires_at != of_event.expires_at)) {
      object.add("ttl", expires(cell.stamp) ? std::to_string(cell.stamp.ttl) : "null");
      object.add("expires_at", expires(cell.stamp) ? std::to_string(cell.stamp.expires_at) : "null");
    }
    return object;
  }

  /// Gives the type of the cell's value. Null for an element of a set, which has none.
  static const types::Type* add_element(JsonObject& object, const WrittenCell& written) {
    const types::Type& type = *written.column->type;
    if (!written.element) return &type;
    const Bytes& element = *written.element;
    if (type.is_collection()) {
      object.add_value("element", *model::element_type(type), element);
      return type.kind == types::TypeKind::kSet ? nullptr : type.parts.back().get();
    }
    const std::size_t field = ByteReader(element).take_big_endian<std::uint16_t>();
    if (field >= type.parts.size()) return nullptr;
    object.add_text("field", type.field_names[field]);
    return type.parts[field].get();
  }

  const schema::Table& table_;
  ComputedRow row_;
  JsonObject key_;
  std::optional<model::Stamp> marker_;
  std::vector<WrittenCell> cells_;
};

}  // namespace

Result<ComputedRow> describe_change(const schema::Table& table, BytesView change) {
  return ChangeDescriber(table).describe(change);
}

}  // namespace sibila::node

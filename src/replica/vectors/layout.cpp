#include "replica/vectors/layout.h"

#include "base/pooled.h"
#include "store/checksum.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

constexpr BytesView kWaiting = "W";
constexpr BytesView kHeaders = "G";
constexpr BytesView kLocations = "L";

Bytes nodes_of(GraphId graph) {
  return "N" + big_endian(graph);
}

Bytes links_of(GraphId graph) {
  return "E" + big_endian(graph);
}

Bytes varints(std::initializer_list<std::uint64_t> numbers) {
  Bytes bytes;
  for (const std::uint64_t number : numbers) append_varint(bytes, number);
  return bytes;
}

store::Record tombstone(Timestamp written_at) {
  return {.cells = {
              {.kind = store::Cell::Kind::kTombstone, .stamp = {.timestamp = written_at, .expires_at = 0}}}};
}

/// For a Pool.
struct ReusedCursor {
  static constexpr std::size_t kMostSpares = 4;

  void clear() { cursor.detach(); }

  store::Cursor cursor;
};

bool may_name_row(BytesView name) {
  return name.size() > sizeof(ring::Token);
}

}  // namespace

bool has_graphs(const schema::Table& table, const schema::Index& index) {
  return index.similarity && table.find_column(index.column)->kind == schema::ColumnKind::kRegular;
}

ann::Quantizer quantizer_for(const schema::Table& table, const schema::Index& index) {
  return {index.similarity.value(), table.find_column(index.column)->type->dimension};
}

Bytes row_name(const store::Key& row) {
  Bytes name;
  append_flat_key(name, row);
  return name;
}

Result<store::Position> row_named(BytesView name) {
  ByteReader reader(name);
  store::Position row = take_flat_partition(reader);
  if (!reader.ok() || !reader.rest().starts_with(kRowTag)) return damaged("entry of an index of vectors");
  row.suffix = reader.rest();
  return row;
}

std::uint64_t hash_of_row(BytesView name) {
  return store::checksum(name);
}

ring::Token token_of_row(BytesView name) {
  return load_big_endian<ring::Token>(name.data()) ^ ring::kMinToken;
}

void VectorWriter::put(BytesView partition, BytesView name, std::optional<BytesView> value) {
  batch_.begin_partition(index_, partition, store::Form::kOrdered);
  batch_.add_sequenced(row_place(name), value ? store::Record{.cells = {{.value = *value}}} : tombstone(0));
  batch_.end_partition();
}

void VectorWriter::make_wait(BytesView row) {
  put(kWaiting, row, BytesView());
}

void VectorWriter::end_wait(BytesView row, store::Sequence as_of) {
  batch_.begin_partition(index_, kWaiting, store::Form::kOrdered);
  batch_.add_record(row_place(row), tombstone(static_cast<Timestamp>(as_of)));
  batch_.end_partition();
}

void VectorWriter::put_header(const GraphHeader& header) {
  put(kHeaders, big_endian(header.id), varints({header.nodes, header.live, header.bytes}));
}

void VectorWriter::put_node(GraphId graph, const NodeEntry& entry) {
  put(nodes_of(graph), big_endian(entry.node), concat(entry.row, entry.code));
}

void VectorWriter::put_links(GraphId graph, Graph::Node node, BytesView links) {
  put(links_of(graph), big_endian(node), links);
}

void VectorWriter::put_location(BytesView row, const std::optional<Location>& location) {
  if (!location) return put(kLocations, row, std::nullopt);
  put(kLocations, row, varints({location->graph, location->node, location->fingerprint}));
}

void VectorWriter::drop_graph(GraphId graph, store::Sequence as_of) {
  put(kHeaders, big_endian(graph), std::nullopt);
  for (const Bytes& partition : {nodes_of(graph), links_of(graph)}) {
    batch_.begin_partition(index_, partition, store::Form::kOrdered);
    batch_.add_deletion({}, store::kEndOfPartition,
                        {.timestamp = static_cast<Timestamp>(as_of), .made_at = 0});
    batch_.end_partition();
  }
}

Result<> VectorReader::visit(BytesView partition, BytesView first, BytesView end,
                             const Visitor<BytesView, BytesView>& visitor) {
  const store::Key start = store::ordered_key(partition);
  const Pooled<ReusedCursor> borrowed = Pool<ReusedCursor>::take();
  store::Cursor& cursor = borrowed->cursor;
  cursor.attach(snapshot_, index_);
  TRY(cursor.open(start.with(row_place(first)), start.with(end)));
  while (cursor.is_valid()) {
    const store::Record& record = *TRY(cursor.record());
    const bool is_live = !record.cells.empty() && record.cells.front().has_value();
    if (is_live && !TRY(visitor(cursor.key().suffix.substr(1), record.cells.front().value))) break;
    TRY(is_live ? cursor.next() : cursor.pass_dead(0));
  }
  return {};
}

Result<std::vector<GraphHeader>> VectorReader::headers() {
  std::vector<GraphHeader> all;
  TRY(visit(kHeaders, {}, store::kEndOfPartition, [&](BytesView name, BytesView value) -> Result<bool> {
    ByteReader in(value);
    const GraphHeader header{ByteReader(name).take_big_endian<GraphId>(), in.take_varint(), in.take_varint(),
                             in.take_varint()};
    if (!in.ok() || header.live > header.nodes) return damaged("graph of vectors");
    all.push_back(header);
    return true;
  }));
  return all;
}

Result<std::optional<Location>> VectorReader::location_of(BytesView row) {
  std::optional<Location> found;
  TRY(visit(kLocations, row, concat(row_place(row), '\0'), [&](BytesView, BytesView value) -> Result<bool> {
    ByteReader in(value);
    found = {in.take_varint(), static_cast<Graph::Node>(in.take_varint()), in.take_varint()};
    if (!in.ok()) return damaged("location of a vector");
    return false;
  }));
  return found;
}

Result<> VectorReader::visit_waiting(BytesView first_row, const Visitor<BytesView>& visit_row) {
  return visit(kWaiting, first_row, store::kEndOfPartition, [&](BytesView row, BytesView) -> Result<bool> {
    return may_name_row(row) ? visit_row(row) : damaged("entry of an index of vectors");
  });
}

Result<> VectorReader::visit_located(BytesView first_row, const Visitor<BytesView>& visit_row) {
  return visit(kLocations, first_row, store::kEndOfPartition,
               [&](BytesView row, BytesView) { return visit_row(row); });
}

Result<> VectorReader::visit_nodes(GraphId graph, Graph::Node first, std::size_t code_size,
                                   const Visitor<const NodeEntry&>& visit_node) {
  const auto decode = [&](BytesView name, BytesView value) -> Result<bool> {
    const BytesView row = value.substr(0, value.size() - code_size);
    if (value.size() < code_size || !(row.empty() || may_name_row(row))) return damaged("node of a graph");
    return visit_node({ByteReader(name).take_big_endian<Graph::Node>(), row, value.substr(row.size())});
  };
  return visit(nodes_of(graph), big_endian(first), store::kEndOfPartition, decode);
}

Result<> VectorReader::visit_links(GraphId graph, Graph::Node first, const Visitor<BytesView>& visit_node) {
  return visit(links_of(graph), big_endian(first), store::kEndOfPartition,
               [&](BytesView, BytesView links) { return visit_node(links); });
}

}  // namespace sibila::replica

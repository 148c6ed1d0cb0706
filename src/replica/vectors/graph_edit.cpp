#include "replica/vectors/graph_edit.h"

#include "store/checksum.h"
#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

constexpr std::size_t kMostRowsInEdit = 512;

}  // namespace

GraphEdit::GraphEdit(store::Store& store, GraphCache& cache, const schema::Table& table,
                     const schema::Index& index)
    : store_(store),
      cache_(cache),
      table_(table),
      index_(index),
      quantizer_(quantizer_for(table, index)),
      snapshot_(store.snapshot()),
      point_(index.similarity.value()) {}

GraphEdit::~GraphEdit() {
  if (!newest_) return;
  cache_.forget_if(
      [this](GraphCache::Key key) { return key == GraphCache::Key{index_.generation, headers_.back().id}; });
}

Result<> GraphEdit::open(Seconds now) {
  now_ = now;
  headers_ = TRY(reader_.headers());
  return {};
}

Result<std::optional<std::uint64_t>> GraphEdit::read_vector(BytesView row) {
  const store::Position place = TRY(row_named(row));
  const model::Projection wanted{{{index_.column}}};
  store::Cursor cursor(snapshot_, table_.generation, &wanted);
  TRY(cursor.open(place.key(), store::Position::after(place.key()).key()));
  const store::Cell* cell = cursor.is_valid() ? TRY(cursor.record())->find(index_.column) : nullptr;
  if (cell == nullptr || !cell->is_live(now_) || !table_.shows(index_.column, cell->stamp.timestamp) ||
      !point_.assign(cell->value))
    return std::nullopt;
  return store::checksum(cell->value);
}

Result<bool> GraphEdit::refresh(BytesView row) {
  if (!refreshed_.emplace(row).second) return false;
  const std::optional<Location> old = TRY(reader_.location_of(row));
  const std::optional<std::uint64_t> fingerprint = TRY(read_vector(row));
  if (old ? old->fingerprint == fingerprint : !fingerprint) return false;
  if (old) TRY(remove_node(*old));
  if (fingerprint) {
    TRY(add_node(row, *fingerprint));
  } else {
    writer_.put_location(row, std::nullopt);
  }
  return old.has_value();
}

Result<> GraphEdit::take_waiting(BytesView row) {
  TRY(refresh(row));
  writer_.end_wait(row, snapshot_.sequence);
  return {};
}

Result<> GraphEdit::move_from(GraphId graph, BytesView row) {
  if (!refreshed_.emplace(row).second) return {};
  const std::optional<Location> old = TRY(reader_.location_of(row));
  if (!old || old->graph != graph) return {};
  if (const std::optional<std::uint64_t> fingerprint = TRY(read_vector(row)))
    return add_node(row, *fingerprint);
  writer_.put_location(row, std::nullopt);
  return {};
}

void GraphEdit::drop_graph(GraphId graph) {
  writer_.drop_graph(graph, snapshot_.sequence);
  dropped_ = graph;
}

Result<> GraphEdit::remove_node(const Location& location) {
  const auto header = std::ranges::find(headers_, location.graph, &GraphHeader::id);
  if (header == headers_.end() || location.node >= header->nodes || header->live == 0)
    return damaged("location of a vector");
  --header->live;
  changed_.insert(header->id);
  removed_.push_back(location);
  return reader_.visit_nodes(header->id, location.node, quantizer_.code_size(), [&](const NodeEntry& entry) {
    writer_.put_node(header->id, {.node = entry.node, .code = entry.code});
    return false;
  });
}

Result<std::shared_ptr<LoadedGraph>> GraphEdit::load(const GraphHeader& graph) {
  const GraphCache::Key key{index_.generation, graph.id};
  if (std::shared_ptr<LoadedGraph> loaded = cache_.peek(key)) return loaded;
  cache_.keep(key, nullptr, graph.bytes);  // The room is made first.
  store::Snapshot read_once = snapshot_;
  read_once.access.is_worth_caching = false;
  VectorReader reader(read_once, index_.generation);
  Result<std::shared_ptr<LoadedGraph>> loaded = LoadedGraph::load(reader, graph, quantizer_);
  if (loaded) {
    cache_.keep(key, *loaded, graph.bytes);
  } else {
    cache_.forget_if([&](GraphCache::Key other) { return other == key; });
  }
  return loaded;
}

Result<> GraphEdit::open_newest_graph() {
  if (headers_.empty() || is_mostly_removed(headers_.back()) ||
      headers_.back().bytes >= cache_.largest_graph()) {
    SIBILA_CHECK(headers_.empty() || headers_.back().id < snapshot_.sequence);
    headers_.push_back({.id = snapshot_.sequence});
  }
  newest_ = TRY(load(headers_.back()));
  changed_.insert(headers_.back().id);
  return {};
}

Result<> GraphEdit::add_node(BytesView row, std::uint64_t fingerprint) {
  if (!newest_) TRY(open_newest_graph());
  GraphHeader& header = headers_.back();
  const Bytes code = quantizer_.encode(point_);
  const std::vector<Graph::Node> relinked = newest_->add(row, code);
  const Graph::Node node = relinked.back();
  SIBILA_CHECK(node == header.nodes);
  relinked_.insert(relinked.begin(), relinked.end());
  writer_.put_node(header.id, {node, row, code});
  writer_.put_location(row, Location{header.id, node, fingerprint});
  ++header.nodes;
  ++header.live;
  header.bytes += LoadedGraph::bytes_for_node(quantizer_, row);
  return {};
}

bool GraphEdit::is_full() const {
  return refreshed_.size() >= kMostRowsInEdit || batch_.bytes.size() >= store_.limits().memtable / 8 ||
         (newest_ && headers_.back().bytes >= cache_.largest_graph());
}

Result<> GraphEdit::commit() {
  if (batch_.empty()) return {};
  for (const Graph::Node node : relinked_)
    writer_.put_links(headers_.back().id, node, newest_->graph().links(node));
  for (const GraphHeader& header : headers_) {
    if (changed_.contains(header.id) && header.id != dropped_) writer_.put_header(header);
  }
  TRY(store_.check_room());
  TRY(store_.await_flush());
  TRY(store_.apply(batch_));

  if (newest_)
    cache_.keep({index_.generation, headers_.back().id}, std::move(newest_), headers_.back().bytes);
  for (const Location& location : removed_) {
    if (const auto loaded = cache_.peek({index_.generation, location.graph})) loaded->remove(location.node);
  }
  cache_.forget_if(
      [this](GraphCache::Key key) { return key.index == index_.generation && key.graph == dropped_; });
  return {};
}

}  // namespace sibila::replica

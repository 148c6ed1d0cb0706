#include "replica/vectors/loaded_graph.h"

#include <mutex>

namespace sibila::replica {
namespace {

/// A full graph grows by this part of its size, and by at least so many nodes.
constexpr std::size_t kGrowth = 8;
constexpr std::size_t kLeastGrowth = 16;
constexpr std::size_t kLinksReadAtOnce = 1024;

}  // namespace

Result<std::shared_ptr<LoadedGraph>> LoadedGraph::load(VectorReader& reader, const GraphHeader& header,
                                                       const ann::Quantizer& quantizer) {
  const auto loaded = std::make_shared<LoadedGraph>(quantizer, header.nodes);
  Graph& graph = loaded->graph_;
  std::vector<Bytes> links;
  const auto restore = [&](const NodeEntry& entry) -> Result<bool> {
    if (entry.node != graph.size() || entry.node >= header.nodes) return false;
    const std::size_t place = entry.node % kLinksReadAtOnce;
    if (place == 0) {
      links.clear();
      TRY(reader.visit_links(header.id, entry.node, [&](BytesView of_node) {
        links.emplace_back(of_node);
        return links.size() < kLinksReadAtOnce;
      }));
    }
    if (place >= links.size() || !graph.restore(entry.code, links[place])) return false;
    loaded->add_row(entry.row);
    if (entry.row.empty()) graph.remove(entry.node);
    return true;
  };
  TRY(reader.visit_nodes(header.id, 0, quantizer.code_size(), restore));
  if (graph.size() != header.nodes || !graph.finish_restoring()) return damaged("graph of vectors");
  return loaded;
}

std::size_t LoadedGraph::bytes_for_node(const ann::Quantizer& quantizer, BytesView row) {
  constexpr std::size_t kInTables = 40;
  return Graph::bytes_for_node(quantizer) * (kGrowth + 1) / kGrowth + 2 * row.size() + kInTables;
}

void LoadedGraph::add_row(BytesView row) {
  if (!row.empty()) live_nodes_[hash_of_row(row)] = static_cast<Graph::Node>(row_ends_.size());
  rows_ += row;
  row_ends_.push_back(static_cast<std::uint32_t>(rows_.size()));
}

std::vector<Graph::Node> LoadedGraph::add(BytesView row, BytesView code) {
  const std::lock_guard lock(mutex_);
  const std::size_t size = graph_.size();
  if (size == graph_.capacity()) graph_.reserve(size + std::max(size / kGrowth, kLeastGrowth));
  add_row(row);
  return graph_.add(code);
}

void LoadedGraph::remove(Graph::Node node) {
  const std::lock_guard lock(mutex_);
  graph_.remove(node);
  // The row may have a newer node here.
  if (const std::uint64_t hash = hash_of_row(row_of(node)); find(hash) == node) live_nodes_.erase(hash);
}

BytesView LoadedGraph::row_of(Graph::Node node) const {
  const std::uint32_t start = node == 0 ? 0 : row_ends_[node - 1];
  return BytesView(rows_).substr(start, row_ends_[node] - start);
}

std::optional<Graph::Node> LoadedGraph::find(std::uint64_t row_hash) const {
  const auto found = live_nodes_.find(row_hash);
  return found != live_nodes_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace sibila::replica

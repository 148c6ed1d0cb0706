// hnswlib saves a graph only whole, and only to a path. So links(), restore() and the locks below use its
// members, which are public, as does the search.

#include "ann/graph.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <queue>
#include <span>

// Its own kernels are not used, and its prefetching reads past the end of a list of links.
#define NO_MANUAL_VECTORIZATION
#include <hnswlib/hnswlib.h>

namespace sibila::ann {
namespace {

using Hnsw = hnswlib::HierarchicalNSW<double>;

// Cassandra's defaults, which it lets no index change.
constexpr std::size_t kNeighbours = 16;
/// Of a node's lowest level, with their count.
constexpr std::size_t kBytesOfLinks = (2 * kNeighbours + 1) * sizeof(Graph::Node);
constexpr std::size_t kBuildingBeam = 100;
/// Each has a sixteenth of the nodes of the one below.
constexpr std::size_t kMostLevels = 32;

class CodeSpace final : public hnswlib::SpaceInterface<double> {
 public:
  explicit CodeSpace(const Quantizer& quantizer) : quantizer_(quantizer) {}

  const Quantizer& quantizer() const { return quantizer_; }

  /// The library lays out a node as its links, its code and its label. The code is padded to align the label.
  std::size_t get_data_size() override {
    constexpr std::size_t kAlignment = alignof(hnswlib::labeltype);
    return (kBytesOfLinks + quantizer_.code_size() + kAlignment - 1) / kAlignment * kAlignment -
           kBytesOfLinks;
  }
  hnswlib::DISTFUNC<double> get_dist_func() override { return distance; }
  void* get_dist_func_param() override { return &quantizer_; }

 private:
  /// The library gives the query first.
  static double distance(const void* query, const void* code, const void* parameter) {
    const Quantizer& quantizer = *static_cast<const Quantizer*>(parameter);
    quantizer.prefetch(static_cast<const char*>(code));
    return quantizer.estimate(static_cast<const char*>(query), static_cast<const char*>(code));
  }

  Quantizer quantizer_;
};

/// hnswlib allocates 65,536 mutexes, or 2.6 MB, for a graph of any size. It finds a node's by the node's
/// number, so a small graph needs only as many as it has room for nodes.
void drop_unused_locks(auto& hnsw) {
  std::vector<std::mutex> locks(std::min<std::size_t>(hnsw.max_elements_, 1 << 16));
  if constexpr (requires { hnsw.link_list_update_locks_; }) hnsw.link_list_update_locks_.swap(locks);
  if constexpr (requires { hnsw.label_op_locks_; }) hnsw.label_op_locks_.swap(locks);
}

std::span<Graph::Node> neighbours(const Hnsw& hnsw, Graph::Node node, int level) {
  hnswlib::linklistsizeint* const list = hnsw.get_linklist_at_level(node, level);
  return {list + 1, hnsw.getListCount(list)};
}

/// One search. It is hnswlib's, but asks for the codes of all of a node's neighbours before it compares the
/// first. They lie scattered, so most of a search is spent waiting for memory, and those waits then overlap.
class Walk {
 public:
  Walk(const Hnsw& hnsw, const Quantizer& quantizer, const char* query)
      : hnsw_(hnsw), quantizer_(quantizer), query_(query), is_seen_(hnsw.cur_element_count) {}

  std::vector<Graph::Node> run(std::size_t beam) {
    // The nearest so far, the farthest on top. Only live nodes count.
    std::priority_queue<Place> found;
    // Those whose neighbours have yet to be looked at, the nearest on top.
    std::priority_queue<Place, std::vector<Place>, std::greater<>> open;
    const auto is_too_far = [&](const Place& place) { return found.size() == beam && found.top() < place; };
    const auto visit = [&](const Place& place) {
      if (is_too_far(place)) return;
      open.push(place);
      if (!hnsw_.isMarkedDeleted(place.node)) found.push(place);
      if (found.size() > beam) found.pop();
    };
    const Place start = descend();
    is_seen_[start.node] = true;
    for (visit(start); !open.empty() && !is_too_far(open.top());) {
      const Graph::Node nearest = open.top().node;
      open.pop();
      for (const Graph::Node node : fetch_unseen_neighbours(nearest)) visit(place_of(node));
    }

    std::vector<Graph::Node> nearest_first(found.size());
    for (; !found.empty(); found.pop()) nearest_first[found.size() - 1] = found.top().node;
    return nearest_first;
  }

 private:
  struct Place {
    auto operator<=>(const Place&) const = default;

    double distance = 0;
    Graph::Node node = 0;
  };

  Place place_of(Graph::Node node) const {
    return {quantizer_.estimate(query_, hnsw_.getDataByInternalId(node)), node};
  }

  /// Through the upper levels, to where the search of the lowest begins.
  Place descend() const {
    Place nearest = place_of(hnsw_.enterpoint_node_);
    for (int level = hnsw_.maxlevel_; level > 0;) {
      const Graph::Node from = nearest.node;
      const std::span<const Graph::Node> linked = neighbours(hnsw_, from, level);
      for (const Graph::Node node : linked) quantizer_.prefetch(hnsw_.getDataByInternalId(node));
      for (const Graph::Node node : linked) nearest = std::min(nearest, place_of(node));
      if (nearest.node == from) --level;
    }
    return nearest;
  }

  std::span<const Graph::Node> fetch_unseen_neighbours(Graph::Node of) {
    std::size_t count = 0;
    for (const Graph::Node node : neighbours(hnsw_, of, 0)) {
      if (is_seen_[node]) continue;
      is_seen_[node] = true;
      unseen_.at(count++) = node;
      quantizer_.prefetch(hnsw_.getDataByInternalId(node));
    }
    return std::span(unseen_).first(count);
  }

  const Hnsw& hnsw_;
  const Quantizer& quantizer_;
  const char* const query_;
  std::vector<bool> is_seen_;
  std::array<Graph::Node, 2 * kNeighbours> unseen_{};
};

/// Nothing if they are malformed.
std::vector<std::vector<Graph::Node>> decode_links(BytesView links) {
  std::vector<std::vector<Graph::Node>> levels;
  for (ByteReader reader(links); !reader.at_end();) {
    const std::uint64_t count = reader.take_varint();
    if (count > (levels.empty() ? 2 : 1) * kNeighbours || levels.size() == kMostLevels) return {};
    for (Graph::Node& node : levels.emplace_back(count))
      node = static_cast<Graph::Node>(reader.take_varint());
    if (!reader.ok()) return {};
  }
  return levels;
}

}  // namespace

struct Graph::Library {
  Library(const Quantizer& quantizer, std::size_t capacity)
      : space(quantizer), hnsw(&space, capacity, kNeighbours, kBuildingBeam) {}

  CodeSpace space;
  Hnsw hnsw;
};

Graph::Graph(const Quantizer& quantizer, std::size_t capacity)
    : library_(std::make_unique<Library>(quantizer, std::max<std::size_t>(capacity, 1))) {
  drop_unused_locks(library_->hnsw);
}

Graph::~Graph() = default;

std::size_t Graph::bytes_for_node(const Quantizer& quantizer) {
  // Its label, its level, the higher levels' links, and the marks of a few walks.
  constexpr std::size_t kRest = 40;
  return quantizer.code_size() + kBytesOfLinks + 2 * sizeof(std::mutex) + kRest;
}

std::size_t Graph::size() const {
  return library_->hnsw.cur_element_count;
}

std::size_t Graph::capacity() const {
  return library_->hnsw.max_elements_;
}

void Graph::reserve(std::size_t capacity) {
  if (capacity <= this->capacity()) return;
  library_->hnsw.resizeIndex(capacity);
  drop_unused_locks(library_->hnsw);
}

// Links are made in both directions, so the nodes that have changed are the new one's neighbours.
std::vector<Graph::Node> Graph::add(BytesView code) {
  Hnsw& hnsw = library_->hnsw;
  SIBILA_CHECK(size() < capacity() && code.size() == library_->space.quantizer().code_size());
  const auto added = static_cast<Node>(size());
  Bytes padded(code);
  padded.resize(hnsw.data_size_);
  hnsw.addPoint(padded.data(), added);
  hnsw.label_lookup_.erase(added);  // A label is its node's number.
  std::vector<Node> changed;
  for (int level = 0; level <= hnsw.element_levels_[added]; ++level)
    std::ranges::copy(neighbours(hnsw, added, level), std::back_inserter(changed));
  changed.push_back(added);
  return changed;
}

void Graph::remove(Node node) {
  if (!is_removed(node)) library_->hnsw.markDeletedInternal(node);
}

bool Graph::is_removed(Node node) const {
  SIBILA_CHECK(node < size());
  return library_->hnsw.isMarkedDeleted(node);
}

const char* Graph::code(Node node) const {
  return library_->hnsw.getDataByInternalId(node);
}

std::vector<Graph::Node> Graph::walk(const char* query, std::size_t beam) const {
  if (size() == 0 || beam == 0) return {};
  return Walk(library_->hnsw, library_->space.quantizer(), query).run(beam);
}

Bytes Graph::links(Node node) const {
  const Hnsw& hnsw = library_->hnsw;
  Bytes encoded;
  for (int level = 0; level <= hnsw.element_levels_[node]; ++level) {
    const std::span<const Node> linked = neighbours(hnsw, node, level);
    append_varint(encoded, linked.size());
    for (const Node neighbour : linked) append_varint(encoded, neighbour);
  }
  return encoded;
}

bool Graph::restore(BytesView code, BytesView links) {
  Hnsw& hnsw = library_->hnsw;
  SIBILA_CHECK(size() < capacity());
  const std::vector<std::vector<Node>> levels = decode_links(links);
  if (levels.empty() || code.size() != library_->space.quantizer().code_size()) return false;
  const auto node = static_cast<Node>(hnsw.cur_element_count++);
  const int top = static_cast<int>(levels.size()) - 1;
  std::memset(hnsw.get_linklist0(node), 0, hnsw.size_data_per_element_);
  code.copy(hnsw.getDataByInternalId(node), code.size());
  hnsw.setExternalLabel(node, node);
  hnsw.element_levels_[node] = top;
  if (top > 0) hnsw.linkLists_[node] = static_cast<char*>(std::calloc(top, hnsw.size_links_per_element_));
  for (int level = 0; level <= top; ++level) {
    hnsw.setListCount(hnsw.get_linklist_at_level(node, level),
                      static_cast<std::uint16_t>(levels[level].size()));
    std::ranges::copy(levels[level], neighbours(hnsw, node, level).begin());
  }
  if (top > hnsw.maxlevel_) {
    hnsw.maxlevel_ = top;
    hnsw.enterpoint_node_ = node;
  }
  return true;
}

bool Graph::finish_restoring() {
  Hnsw& hnsw = library_->hnsw;
  // Or the nodes that are added after each start would all draw the same levels.
  hnsw.level_generator_.seed(size());
  for (Node node = 0; node < size(); ++node) {
    for (int level = 0; level <= hnsw.element_levels_[node]; ++level) {
      const auto is_there = [&](Node other) {
        return other < size() && hnsw.element_levels_[other] >= level;
      };
      if (!std::ranges::all_of(neighbours(hnsw, node, level), is_there)) return false;
    }
  }
  return true;
}

}  // namespace sibila::ann

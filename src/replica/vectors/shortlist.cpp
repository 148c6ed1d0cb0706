#include "replica/vectors/shortlist.h"

#include <algorithm>

#include "model/nearest_rows.h"

namespace sibila::replica {
namespace {

/// About so many codes are compared for each place in a walk's beam, counting that they lie scattered.
constexpr std::size_t kCodesForBeam = 32;

}  // namespace

Shortlist::Shortlist(const model::Read& read, const ann::Quantizer& quantizer, BytesView query,
                     std::size_t size, const AllowedRows* allowed)
    : read_(read), quantizer_(quantizer), query_(query.data()), size_(size), allowed_(allowed) {
  if (const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions))
    partition_ = row_name(store::hashed_key(keys->front()));
  candidates_.reserve(size + 1);
}

// The far end of a beam is its least certain part, so that is not used.
std::size_t Shortlist::beam() const {
  return size_ * (read_.nearest->index->favours_recall ? 6 : 2);
}

std::size_t Shortlist::cost_of_walk() const {
  return beam() * kCodesForBeam;
}

std::size_t Shortlist::cost_of(const GraphHeader& graph) const {
  return allowed_ != nullptr ? allowed_->hashes.size() : std::min<std::size_t>(graph.live, cost_of_walk());
}

void Shortlist::offer(BytesView row, const char* code) {
  if (!row.starts_with(partition_) || !model::searches_token(read_, token_of_row(row))) return;
  const double least = quantizer_.least_distance(query_, code);
  if (least >= frontier_) return;
  candidates_.push_back({least, Bytes(row)});
  std::ranges::push_heap(candidates_, {}, &Candidate::least_distance);
  if (candidates_.size() <= size_) return;
  std::ranges::pop_heap(candidates_, {}, &Candidate::least_distance);
  frontier_ = std::min(frontier_, candidates_.back().least_distance);
  candidates_.pop_back();
}

bool Shortlist::walk(const LoadedGraph& loaded) {
  const Graph& graph = loaded.graph();
  const std::vector<Graph::Node> found = graph.walk(query_, beam());
  if (found.size() < beam()) return false;
  for (const Graph::Node node : std::span(found).first(size_)) offer(loaded.row_of(node), graph.code(node));
  frontier_ = std::min(frontier_, quantizer_.estimate(query_, graph.code(found[size_])));
  return true;
}

void Shortlist::add(const LoadedGraph& loaded) {
  const auto lock = loaded.lock_to_read();
  const Graph& graph = loaded.graph();
  if (allowed_ != nullptr) {
    for (const std::uint64_t hash : allowed_->hashes) {
      if (const std::optional<Graph::Node> node = loaded.find(hash))
        offer(loaded.row_of(*node), graph.code(*node));
    }
    return;
  }
  if (graph.size() > cost_of_walk() && walk(loaded)) return;
  for (Graph::Node node = 0; node < graph.size(); ++node) {
    if (!graph.is_removed(node)) offer(loaded.row_of(node), graph.code(node));
  }
}

Result<> Shortlist::add_stored(VectorReader& reader, GraphId graph) {
  return reader.visit_nodes(graph, 0, quantizer_.code_size(), [this](const NodeEntry& entry) {
    if (!entry.row.empty() && (allowed_ == nullptr || allowed_->hashes.contains(hash_of_row(entry.row))))
      offer(entry.row, entry.code.data());
    return true;
  });
}

const std::vector<Shortlist::Candidate>& Shortlist::finish() {
  std::ranges::sort(candidates_, {}, &Candidate::least_distance);
  return candidates_;
}

}  // namespace sibila::replica

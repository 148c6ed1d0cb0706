#include "replica/vectors/nearest_scan.h"

#include <cmath>

namespace sibila::replica {
namespace {

// What else costs as much as passing a key in a scan.
constexpr std::size_t kKeysInRowRead = 32;
constexpr std::size_t kCodesInKey = 2;

constexpr std::size_t kLongestList = 16'384;
constexpr std::size_t kMostAllowedKeys = 65'536;
constexpr std::size_t kMostStaleRowsReported = 64;

/// A list has some rows to spare, for those that are stale, fail the filter, or prove farther than they seem.
std::size_t first_list_size(std::size_t count) {
  return count + count / 2 + 16;
}

/// Takes the one row that is read.
struct CandidateSink final : model::RowSink {
  CandidateSink(const model::Read& whole, model::NearestRows& kept) : read(whole), nearest(kept) {}

  Next accept(const model::RowView& row) override {
    has_vector = model::find_value(row.cells, read.nearest->index->column) != nullptr;
    if (model::matches(*read.table, read.filter, row)) nearest.accept(row);
    return Next::kStop;
  }

  const model::Read& read;
  model::NearestRows& nearest;
  bool has_vector = false;
};

}  // namespace

NearestScan::NearestScan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot,
                         GraphCache* graphs, bool use_index)
    : report{.index = read.nearest->index->generation},
      read_(read),
      row_read_{.table = read.table, .projection = read.projection, .expected_rows = 1, .now = read.now},
      sink_(sink),
      snapshot_(snapshot),
      graphs_(graphs),
      use_index_(use_index),
      quantizer_(quantizer_for(*read.table, *read.nearest->index)),
      reader_(snapshot, report.index),
      nearest_(read),
      list_size_(first_list_size(read.nearest->count)) {
  const auto* keys = std::get_if<model::PartitionKeys>(&read.partitions);
  if (graphs == nullptr || !has_graphs(*read.table, *read.nearest->index) || read.slices.empty() ||
      (keys != nullptr && keys->size() != 1)) {
    stage_ = Stage::kReadingAll;
    return;
  }
  allowed_ = AllowedRows::of(read, use_index);
  query_code_ = quantizer_.encode(nearest_.query());
}

Result<bool> NearestScan::run(std::size_t budget) {
  budget_ = keys_read_ + std::min(budget, ~keys_read_);
  for (is_paused_ = false; !is_paused_;) {
    switch (stage_) {
      case Stage::kChoosing: TRY(choose()); break;
      case Stage::kReadingWaiting: TRY(read_waiting()); break;
      case Stage::kListing: TRY(list()); break;
      case Stage::kReadingListed: TRY(read_listed()); break;
      case Stage::kReadingAll: TRY(read_all()); break;
      case Stage::kDone: TRY(nearest_.finish(sink_)); return true;
    }
  }
  return false;
}

bool NearestScan::must_pause_before(std::size_t keys) {
  is_paused_ = keys_read_ + (snapshot_.access.may_block ? 0 : keys) >= budget_;
  return is_paused_;
}

Result<> NearestScan::choose() {
  if (!has_read_waiting_) headers_ = TRY(reader_.headers());
  if (allowed_ && !allowed_->is_complete()) {
    const std::size_t keys = std::min(list_size_ * kKeysInRowRead, kMostAllowedKeys);
    if (must_pause_before(keys)) return {};
    TRY(allowed_->collect(snapshot_, keys));
    keys_read_ += allowed_->hashes.size();
  }
  const bool knows_allowed = allowed_ && allowed_->is_complete();
  shortlist_.emplace(read_, quantizer_, query_code_, list_size_, knows_allowed ? allowed_.get() : nullptr);
  next_graph_ = 0;
  stage_ = list_size_ > kLongestList || (knows_allowed && is_cheaper_to_read_all()) ? Stage::kReadingAll
           : has_read_waiting_                                                      ? Stage::kListing
                                                                                    : Stage::kReadingWaiting;
  return {};
}

bool NearestScan::is_cheaper_to_read_all() const {
  std::size_t nodes_on_disk = 0;
  for (const GraphHeader& graph : headers_)
    nodes_on_disk += graphs_->peek({report.index, graph.id}) ? 0 : graph.nodes;
  return allowed_->hashes.size() <= list_size_ + nodes_on_disk / kKeysInRowRead;
}

Result<> NearestScan::read_waiting() {
  const bool knows_allowed = allowed_ && allowed_->is_complete();
  TRY(reader_.visit_waiting(Bytes(next_waiting_), [&](BytesView row) -> Result<bool> {
    report.has_met_waiting_rows = true;
    next_waiting_ = row;
    if (must_pause_before(kKeysInRowRead)) return false;
    ++keys_read_;
    if (!knows_allowed || allowed_->hashes.contains(hash_of_row(row))) TRY(read_row(row));
    return true;
  }));
  has_read_waiting_ = !is_paused_;
  if (has_read_waiting_) stage_ = Stage::kListing;
  return {};
}

Result<> NearestScan::list() {
  for (; next_graph_ < headers_.size(); ++next_graph_) {
    const GraphHeader& graph = headers_[next_graph_];
    const std::shared_ptr<LoadedGraph> loaded = graphs_->find({report.index, graph.id});
    const std::size_t cost = loaded ? shortlist_->cost_of(graph) / kCodesInKey : graph.nodes;
    if (must_pause_before(cost)) return {};
    if (loaded) {
      shortlist_->add(*loaded);
    } else {
      report.graphs_on_disk.push_back(graph.id);
      // It would only push the table's pages out of the cache.
      const bool was_worth_caching = std::exchange(snapshot_.access.is_worth_caching, false);
      const Result<> added = shortlist_->add_stored(reader_, graph.id);
      snapshot_.access.is_worth_caching = was_worth_caching;
      TRY(added);
    }
    keys_read_ += cost;
  }
  unread_ = shortlist_->finish();
  stage_ = Stage::kReadingListed;
  return {};
}

Result<> NearestScan::read_listed() {
  for (; !unread_.empty() && !nearest_.has_no_use_for(unread_.front().least_distance);
       unread_ = unread_.subspan(1)) {
    if (must_pause_before(kKeysInRowRead)) return {};
    const Bytes& row = unread_.front().row;
    if (!TRY(read_row(row)) && report.stale_rows.size() < kMostStaleRowsReported)
      report.stale_rows.push_back(row);
  }
  const double frontier = shortlist_->frontier();
  stage_ = std::isinf(frontier) || nearest_.has_no_use_for(frontier) ? Stage::kDone : Stage::kChoosing;
  list_size_ *= 4;
  return {};
}

Result<bool> NearestScan::read_row(BytesView name) {
  const store::Position row = TRY(row_named(name));
  const Bytes clustering_key = row.suffix.substr(1);
  const auto* keys = std::get_if<model::PartitionKeys>(&read_.partitions);
  const auto slice = std::ranges::upper_bound(read_.slices, clustering_key, {}, &model::Slice::end);
  if (slice == read_.slices.end() || !slice->contains(clustering_key) ||
      !model::searches_token(read_, row.token) || (keys != nullptr && keys->front() != row.partition))
    return true;

  keys_read_ += kKeysInRowRead;
  CandidateSink sink(read_, nearest_);
  PartitionScan partition(row_read_, sink, snapshot_);
  partition.budget = SIZE_MAX;
  const model::Slice only{clustering_key, model::after_prefix(clustering_key)};
  TRY(partition.enter(row.key()));
  TRY(partition.scan({&only, 1}));
  return sink.has_vector;
}

Result<> NearestScan::read_all() {
  if (!scan_of_all_) scan_of_all_.emplace(read_, nearest_, snapshot_, use_index_);
  const std::size_t before = scan_of_all_->keys_read();
  // A vector makes its row several times dearer than most.
  is_paused_ = !TRY(scan_of_all_->run((budget_ - std::min(keys_read_, budget_)) / 8 + 1));
  keys_read_ += scan_of_all_->keys_read() - before;
  if (!is_paused_) stage_ = Stage::kDone;
  return {};
}

}  // namespace sibila::replica

#include "model/nearest_rows.h"

#include <algorithm>
#include <tuple>

namespace sibila::model {
namespace {

auto rank_of(double distance, const RowView& row) {
  return std::tuple(distance, row.token, row.partition_key, row.clustering_key);
}

std::size_t weight_of(const RowView& row) {
  std::size_t bytes = row.partition_key.size() + row.clustering_key.size();
  for (const auto cells : {row.statics, row.cells}) {
    for (const CellView& cell : cells) bytes += cell.element.size() + cell.value.size();
  }
  return bytes;
}

}  // namespace

bool searches_token(const Read& read, ring::Token token) {
  const auto* range = std::get_if<TokenRange>(&read.partitions);
  if (range != nullptr && !range->contains(token)) return false;
  const std::vector<TokenRange>& ranges = read.nearest->tokens;
  const auto next = std::ranges::lower_bound(ranges, token, {}, &TokenRange::last);
  return ranges.empty() || (next != ranges.end() && next->contains(token));
}

NearestRows::NearestRows(const Read& read)
    : read_(read),
      column_(*read.table->find_column(read.nearest->index->column)),
      query_(read.nearest->index->similarity.value()),
      point_(query_) {
  SIBILA_CHECK(query_.assign(read.nearest->vector).has_value());
}

std::optional<double> NearestRows::distance_of(const RowView& row) {
  Bytes unused;
  const std::optional<BytesView> value = value_of(*read_.table, column_, row, unused);
  if (!value || !point_.assign(*value)) return std::nullopt;
  return query_.distance_to(point_);
}

bool NearestRows::has_no_use_for(double distance) const {
  return kept_.size() == read_.nearest->count && kept_.back().distance <= distance;
}

RowSink::Next NearestRows::accept(const RowView& row) {
  if (bytes_ > read_.nearest->most_bytes) return Next::kStop;
  if (!searches_token(read_, row.token)) return Next::kPartition;
  const std::optional<double> distance = distance_of(row);
  if (!distance) return Next::kRow;

  const auto rank = rank_of(*distance, row);
  const auto rank_of_kept = [](const Kept& kept) { return rank_of(kept.distance, kept.row.view()); };
  const auto place = std::ranges::lower_bound(kept_, rank, {}, rank_of_kept);
  const bool is_full = kept_.size() == read_.nearest->count;
  if (place == kept_.end() ? is_full : rank_of_kept(*place) == rank) return Next::kRow;
  kept_.insert(place, {*distance, RowCopy(row)});
  bytes_ += weight_of(row);
  if (is_full) {
    bytes_ -= weight_of(kept_.back().row.view());
    kept_.pop_back();
  }
  return Next::kRow;
}

Result<> NearestRows::finish(RowSink& sink) const {
  if (bytes_ > read_.nearest->most_bytes) {
    return invalid("The nearest rows take more than {} MiB: lower the LIMIT, or select fewer columns",
                   read_.nearest->most_bytes >> 20);
  }
  for (const Kept& kept : kept_) {
    if (sink.accept(kept.row.view()) == Next::kStop) break;
  }
  return {};
}

}  // namespace sibila::model

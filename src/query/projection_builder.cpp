#include "query/projection_builder.h"

#include <algorithm>

#include "model/mutation.h"
#include "types/key_codec.h"

namespace sibila::query {
namespace {

/// Ascending and disjoint.
std::vector<model::Slice> union_of(std::vector<model::Slice> slices) {
  std::ranges::sort(slices, {}, &model::Slice::start);
  std::vector<model::Slice> joined;
  for (model::Slice& slice : slices) {
    if (joined.empty() || joined.back().end < slice.start) {
      joined.push_back(std::move(slice));
    } else if (joined.back().end < slice.end) {
      joined.back().end = std::move(slice.end);
    }
  }
  return joined;
}

bool covers_everything(const model::Slice& slice) {
  return slice.start.empty() && slice.end == model::Slice().end;
}

}  // namespace

void ProjectionBuilder::add(const schema::Column& column) {
  if (column.kind == schema::ColumnKind::kClustering) needs_clustering_ = true;
  if (!column.is_key()) wanted_[column.id].emplace_back();
}

void ProjectionBuilder::add_elements(const schema::Column& column, const std::optional<Bytes>& first,
                                     const std::optional<Bytes>& last) {
  const auto key_of = [&](BytesView element) {
    Bytes key;
    types::append_key(key, *model::element_type(*column.type), element, false);
    return key;
  };
  model::Slice slice;
  if (first) slice.start = key_of(*first);
  if (last) slice.end = model::after_prefix(key_of(*last));
  if (!slice.empty()) wanted_[column.id].push_back(std::move(slice));
}

model::Projection ProjectionBuilder::finish() && {
  model::Projection projection{.needs_clustering = needs_clustering_};
  for (auto& [id, slices] : wanted_) {
    std::vector<model::Slice> elements = union_of(std::move(slices));
    if (covers_everything(elements.front())) elements.clear();
    projection.columns.push_back({id, std::move(elements)});
  }
  return projection;
}

}  // namespace sibila::query

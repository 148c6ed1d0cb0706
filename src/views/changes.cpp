#include "views/changes.h"

namespace sibila::views {

model::RowWrite& Changes::add_row(const schema::TablePtr& table, BytesView partition,
                                  model::ClusteringView clustering) {
  auto mutation = std::ranges::find_if(mutations_, [&](const model::Mutation& one) {
    return one.table == table && one.partition_key == partition;
  });
  if (mutation == mutations_.end()) {
    mutations_.push_back({.table = table,
                          .partition_key = keep(partition),
                          .rows = std::pmr::vector<model::RowWrite>(&scratch_)});
    mutation = std::prev(mutations_.end());
  }
  mutation->rows.push_back({.clustering = {keep(clustering.key), keep(clustering.originals)},
                            .cells = std::pmr::vector<model::CellWrite>(&scratch_)});
  return mutation->rows.back();
}

model::Stamp Changes::stamp(Timestamp version, Seconds expires_at) const {
  if (expires_at == model::kNeverExpires) return {version};
  const Seconds ttl = std::clamp<Seconds>(expires_at - now_, 1, std::numeric_limits<std::int32_t>::max());
  return {version, static_cast<std::int32_t>(ttl), expires_at};
}

model::RowWrite& Changes::put_row(const schema::TablePtr& table, BytesView partition,
                                  model::ClusteringView clustering, Timestamp version, Seconds expires_at) {
  model::RowWrite& row = add_row(table, partition, clustering);
  row.marker = stamp(version, expires_at);
  return row;
}

void Changes::put_cell(model::RowWrite& row, schema::ColumnId column, std::optional<BytesView> element,
                       BytesView value, Seconds expires_at) const {
  row.cells.push_back({model::CellWrite::Kind::kSet, column, element, value,
                       stamp(row.marker.value().timestamp, expires_at)});
}

void Changes::clear_column(model::RowWrite& row, const schema::Column& column) const {
  using Kind = model::CellWrite::Kind;
  row.cells.push_back({.kind = column.type->is_multi_cell() ? Kind::kClear : Kind::kDelete,
                       .column = column.id,
                       .stamp = {.timestamp = row.marker.value().timestamp - 1, .expires_at = now_}});
}

void Changes::erase_row(const schema::TablePtr& table, BytesView partition, BytesView clustering,
                        Timestamp version) {
  add_row(table, partition, {clustering}).deletion = {version - 1, now_};
}

}  // namespace sibila::views

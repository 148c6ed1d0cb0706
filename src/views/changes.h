#pragma once

#include "base/scratch.h"
#include "model/mutation.h"

namespace sibila::views {

/// Gathers writes to views and ledgers, as a mutation for each partition. It keeps its own copy of each key,
/// but not of the cells' values, nor of the tables.
class Changes {
 public:
  explicit Changes(Seconds now) : now_(now) {}

  /// Gives the row, for its cells. That lasts until the next call.
  model::RowWrite& put_row(const schema::TablePtr& table, BytesView partition,
                           model::ClusteringView clustering, Timestamp version, Seconds expires_at);
  /// With the version of its row.
  void put_cell(model::RowWrite& row, schema::ColumnId column, std::optional<BytesView> element,
                BytesView value, Seconds expires_at) const;
  /// Deletes what earlier versions of the row had in that column.
  void clear_column(model::RowWrite& row, const schema::Column& column) const;
  /// Deletes the versions before that one.
  void erase_row(const schema::TablePtr& table, BytesView partition, BytesView clustering, Timestamp version);

  BytesView keep(BytesView bytes) { return scratch_.keep(bytes); }
  model::Mutations mutations() const { return mutations_; }

 private:
  model::RowWrite& add_row(const schema::TablePtr& table, BytesView partition,
                           model::ClusteringView clustering);
  model::Stamp stamp(Timestamp version, Seconds expires_at) const;

  const Seconds now_;
  Scratch scratch_;
  std::pmr::vector<model::Mutation> mutations_{&scratch_};
};

}  // namespace sibila::views

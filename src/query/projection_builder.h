#pragma once

#include <map>

#include "model/projection.h"

namespace sibila::query {

/// Gathers the cells that a statement looks at, in any order and with repeats.
class ProjectionBuilder {
 public:
  /// All of it. A key column is ignored, since every row has its key.
  void add(const schema::Column& column);
  /// Of a multi-cell column, the elements from `first` to `last`, both included. Nothing is an open end.
  void add_elements(const schema::Column& column, const std::optional<Bytes>& first,
                    const std::optional<Bytes>& last);

  model::Projection finish() &&;

 private:
  /// None is empty, and they may overlap. The default slice stands for all of a column.
  std::map<schema::ColumnId, std::vector<model::Slice>> wanted_;
};

}  // namespace sibila::query

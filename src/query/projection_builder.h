#pragma once

#include <map>

#include "model/projection.h"

namespace sibila::query {

/// Gathers the cells that a statement looks at, in any order and with repeats.
class ProjectionBuilder {
 public:
  /// All of it. Rows always have their partition keys.
  void add(const schema::Column& column);
  /// Of a multi-cell column, the elements from `first` to `last`, both included. Nothing is an open end.
  void add_elements(const schema::Column& column, const std::optional<Bytes>& first,
                    const std::optional<Bytes>& last);

  /// Unless a clustering column is added afterwards.
  void leave_out_clustering() { needs_clustering_ = false; }

  model::Projection finish() &&;

 private:
  /// None is empty, and they may overlap. The default slice stands for all of a column.
  std::map<schema::ColumnId, std::vector<model::Slice>> wanted_;
  bool needs_clustering_ = true;
};

}  // namespace sibila::query

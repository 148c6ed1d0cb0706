#pragma once

#include "ann/point.h"
#include "model/read.h"

namespace sibila::model {

/// Whether a search covers that token.
bool searches_token(const Read& read, ring::Token token);

/// Keeps the nearest of the rows that it is given, by their exact distances. They may come in any order, and
/// more than once. Given all of a read's rows, it is the exact search.
class NearestRows final : public RowSink {
 public:
  /// `read` has a Nearest, and must outlive it.
  explicit NearestRows(const Read& read);

  Next accept(const RowView& row) override;

  const ann::Point& query() const { return query_; }
  /// Nothing if the row has no vector that can be compared.
  std::optional<double> distance_of(const RowView& row);
  /// Whether it has all its rows, and one that far away would not be nearer than any.
  bool has_no_use_for(double distance) const;

  /// Gives `sink` its rows, unless they were too large.
  Result<> finish(RowSink& sink) const;

 private:
  struct Kept {
    double distance = 0;
    RowCopy row;
  };

  const Read& read_;
  const schema::Column& column_;
  ann::Point query_;
  ann::Point point_;
  /// The nearest first; those at one distance, in the table's order.
  std::vector<Kept> kept_;
  std::size_t bytes_ = 0;
};

}  // namespace sibila::model

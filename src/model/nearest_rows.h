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
  struct Kept {
    double distance = 0;
    RowCopy row;
    /// If not, it has only its keys.
    bool is_whole = true;
  };

  /// `read` has a Nearest, and must outlive it. It keeps whole rows only up to `most_bytes` in all.
  explicit NearestRows(const Read& read, std::size_t most_bytes = SIZE_MAX);

  Next accept(const RowView& row) override;

  const ann::Point& query() const { return query_; }
  /// Nothing if the row has no vector that can be compared.
  std::optional<double> distance_of(const RowView& row);
  /// Whether it has all its rows, and one that far away would not be nearer than any.
  bool has_no_use_for(double distance) const;

  /// The nearest first; those at one distance, in the table's order.
  std::span<const Kept> rows() const { return kept_; }

 private:
  const Read& read_;
  const std::size_t most_bytes_;
  const schema::Column& column_;
  ann::Point query_;
  ann::Point point_;
  std::vector<Kept> kept_;
  std::size_t bytes_ = 0;
};

}  // namespace sibila::model

#pragma once

#include "model/nearest_rows.h"
#include "replica/scan.h"
#include "replica/vectors/graph_builder.h"
#include "replica/vectors/shortlist.h"

namespace sibila::replica {

/// One read of one snapshot that has a Nearest. Graphs only say which rows to read: what it gives has been
/// read from the table, has passed the filter, and is ordered by its exact distance.
///
///     read the rows that wait
///     until it has enough rows within the shortlist's frontier, with a longer list each time:
///         collect more of the rows that the filter allows     If they are all there, it compares their
///         codes. make a shortlist from every graph                   Otherwise it walks. read its rows,
///         until the next cannot be nearer
///
/// So a wide filter and a narrow one race, and the search costs a few times what the better way does. Where
/// few rows are allowed, or the list grows too long, it reads them all instead, as a Scan does.
class NearestScan {
 public:
  /// Without `graphs`, the index is not built yet. `use_index` is as a Scan's.
  NearestScan(const model::Read& read, model::RowSink& sink, store::Snapshot& snapshot, GraphCache* graphs,
              bool use_index);

  /// As Scan::run(). The sink gets its rows at the end.
  Result<bool> run(std::size_t budget);

  std::size_t keys_read() const { return keys_read_; }
  SearchReport report;

 private:
  enum class Stage { kChoosing, kReadingWaiting, kListing, kReadingListed, kReadingAll, kDone };

  // Each does a stage, or what the budget allows of it, and sets the next.
  Result<> choose();
  Result<> read_waiting();
  Result<> list();
  Result<> read_listed();
  Result<> read_all();

  /// Gives the row to `nearest_` if the read allows it. False if it has no vector.
  Result<bool> read_row(BytesView name);
  bool is_cheaper_to_read_all() const;
  /// Whether work of that size must wait for another turn, or for a thread that may take long.
  bool must_pause_before(std::size_t keys);

  const model::Read& read_;
  /// It has no filter, so a row that fails is told from one that has gone.
  model::Read row_read_;
  model::RowSink& sink_;
  store::Snapshot& snapshot_;
  GraphCache* const graphs_;
  const bool use_index_;
  const ann::Quantizer quantizer_;
  VectorReader reader_;
  model::NearestRows nearest_;

  Stage stage_ = Stage::kChoosing;
  std::size_t keys_read_ = 0;
  std::size_t budget_ = 0;
  bool is_paused_ = false;

  std::vector<GraphHeader> headers_;
  Bytes query_code_;
  Bytes next_waiting_;
  bool has_read_waiting_ = false;
  std::unique_ptr<AllowedRows> allowed_;
  std::size_t list_size_;
  std::optional<Shortlist> shortlist_;
  std::size_t next_graph_ = 0;
  std::span<const Shortlist::Candidate> unread_;
  std::optional<Scan> scan_of_all_;
};

}  // namespace sibila::replica

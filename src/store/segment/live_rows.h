#pragma once

#include "model/row_batch.h"
#include "store/segment/page.h"

namespace sibila::store {

/// Consecutive rows, read straight into the columns that a query sees. It is for rows that need no merging,
/// which is most rows of most reads, and touches only the wanted columns. Its buffers serve batch after
/// batch.
///
/// It takes only rows with a live marker, which are live whatever their other columns hold, and stops before
/// any that has something that only a Record can hold. Its views last no longer than the page or the
/// memtable.
class LiveRows {
 public:
  using Value = model::RowBatch::Value;

  static constexpr std::size_t kMostRows = 128;

  /// Empties it. It will take up to `most` rows, and fewer if they are wide.
  void start(Seconds now, const model::Projection* wanted, std::size_t most);
  /// Takes of the `count` entries from `first` on, or backwards from it. Requires that it is empty.
  void load(const Page& page, std::size_t first, std::size_t count, bool backwards);
  /// Takes one more row, from its encoded record. False if it cannot.
  bool add(BytesView suffix, BytesView record);

  std::size_t size() const { return size_; }
  std::size_t most() const { return most_; }
  /// Empty if the projection needs no clustering.
  std::span<const Value> suffixes() const { return {values_.data(), needs_suffixes_ ? size_ : 0}; }
  /// Of those that are wanted. A cell that is not live is null.
  std::span<const model::RowBatch::Column> columns() const { return columns_; }

 private:
  using Times = model::RowBatch::Times;

  bool is_wanted(schema::ColumnId id) const { return wanted_ == nullptr || wanted_->find(id) != nullptr; }
  /// Gives the suffixes and then each of `columns_` a stretch of `most_` in every buffer.
  void lay_out();
  /// False if the page is damaged.
  bool choose_columns(const Page& page);
  void choose_columns(BytesView record);
  /// Whether one of the entry's wanted cells is a counter, or lies outside the page.
  bool needs_record(std::size_t entry) const;
  void load_column(std::size_t index, std::size_t first, bool backwards);

  Seconds now_ = 0;
  const model::Projection* wanted_ = nullptr;
  bool needs_suffixes_ = true;
  std::size_t most_ = 0;
  std::size_t size_ = 0;
  std::vector<model::RowBatch::Column> columns_;
  /// During load(): the page's own for each of `columns_`, and those of them that have more than plain
  /// values.
  std::vector<const Page::Column*> stored_;
  std::vector<const Page::Column*> mixed_;
  std::vector<Value> values_;
  /// The first stretch has the rows' own.
  std::vector<Times> times_;
  std::vector<StringRoom> scratch_;
};

}  // namespace sibila::store

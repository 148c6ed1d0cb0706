#pragma once

#include "model/row_view.h"
#include "store/segment/page.h"

namespace sibila::store {

/// Reads a page's rows straight into the cells that a query sees, and touches only the wanted columns. It is
/// for rows that need no merging, which is most rows of most reads.
class LiveRows {
 public:
  /// False if the page has something that only Page::load() can read.
  bool attach(const PagePtr& page, const model::Projection* wanted);

  /// False unless the row has a live marker, and so is live whatever its other columns hold.
  [[gnu::always_inline]] bool load(std::size_t entry, Seconds now) {
    const model::Stamp shared = page_->stamps_.get(entry);
    if (shared.expires_at <= now || !page_->markers_.rank(entry)) return false;
    model::CellView* cell = cells_.data();
    for (Wanted& wanted : wanted_) {
      const Page::Column& column = *wanted.column;
      if (wanted.is_uniform) [[likely]] {
        *cell++ = {
            column.id, {}, column.values.get(entry, wanted.scratch), shared.timestamp, shared.expires_at};
        continue;
      }
      const std::optional<std::size_t> index = column.cells.rank(entry);
      if (!index) continue;
      const std::int64_t kind = column.kinds[*index];
      if (kind == static_cast<std::int64_t>(Cell::Kind::kCounter) || kind >= kIsOutside) return false;
      const std::optional<std::size_t> own = column.own_stamps.rank(*index);
      const model::Stamp stamp = own ? column.stamps.get(*own, shared.timestamp) : shared;
      if (kind != static_cast<std::int64_t>(Cell::Kind::kValue) || stamp.expires_at <= now) continue;
      *cell++ = {column.id, {}, column.values.get(*index, wanted.scratch), stamp.timestamp, stamp.expires_at};
    }
    loaded_ = {cells_.data(), cell};
    entry_ = entry;
    return true;
  }

  /// Of the last row that was loaded. It is decoded only if it is asked for.
  BytesView suffix() { return page_->suffix(entry_, suffix_); }
  /// The live ones among those that are wanted. They last until the next load.
  std::span<const model::CellView> cells() const { return loaded_; }

 private:
  struct Wanted {
    const Page::Column* column = nullptr;
    /// Every row has a value in it, with the row's own stamp.
    bool is_uniform = false;
    Scratch scratch;
  };

  PagePtr page_;
  bool is_readable_ = false;
  std::size_t entry_ = 0;
  Scratch suffix_;
  std::vector<Wanted> wanted_;
  std::vector<model::CellView> cells_;
  std::span<const model::CellView> loaded_;
};

}  // namespace sibila::store

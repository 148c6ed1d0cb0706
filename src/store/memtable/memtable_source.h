#pragma once

#include <boost/container/static_vector.hpp>

#include "store/merge/source.h"

namespace sibila::store {

class Memtable;
struct MemoryPartition;
struct MemoryRow;
struct Revision;

/// The records of a memtable that a snapshot shows. It takes a stripe's lock to find the next few rows, and
/// reads them without it.
class MemtableSource final : public Source {
 public:
  MemtableSource(const Memtable& memtable, const Extent& extent, Sequence snapshot)
      : memtable_(memtable), extent_(extent), snapshot_(snapshot) {}

  Result<> seek(const Key& target) override;
  Result<> next() override;
  Result<> skip(const Hidden& hidden) override;
  Result<> load(Record& record) override;
  void load_live_rows(BytesView limit, LiveRows& rows) override;
  void move_to_nth_row(std::size_t index) override;

 private:
  static constexpr std::size_t kMostFetched = 64;

  struct Fetched {
    const MemoryPartition* partition;
    const MemoryRow* row;
    const Revision* revision;
  };

  // These three need the stripe's lock.
  /// Goes to the stripe's first row from `target` on; backwards, to its last before it.
  void find_in_stripe(const Key& target);
  void enter(const MemoryPartition* partition);
  void fetch_in_stripe();

  /// Whether a read of one partition ends before that row.
  bool is_past_extent(const MemoryRow& row) const;
  /// Goes on through the stripes until it has fetched something, and moves to the first of that.
  void finish_fetch();
  void arrive();

  const Memtable& memtable_;
  const Extent& extent_;
  const Sequence snapshot_;

  /// Where the next fetch starts. Without a row, the partition is used up; without that, the stripe is.
  std::size_t stripe_ = 0;
  const MemoryPartition* partition_ = nullptr;
  const MemoryRow* row_ = nullptr;

  /// It doubles with each fetch, so that a short read fetches little.
  std::size_t fetch_size_ = 1;
  boost::container::static_vector<Fetched, kMostFetched> fetched_;
  std::size_t current_ = 0;
  Record older_;
};

}  // namespace sibila::store

#include "upgrade/old_table.h"

#include "replica/keys.h"
#include "upgrade/old_encoding.h"

namespace sibila::upgrade {
namespace {

using replica::concat;
using replica::DeletionList;

constexpr char kHeadTag = 0;
constexpr char kRangeTag = 3;

class OldTableReader {
 public:
  OldTableReader(const OldStore& old, const schema::Table& table, TableSink& sink)
      : table_(table),
        sink_(sink),
        keys_(replica::keys_of(table.generation)),
        live_(old, OldStore::Family::kLive, keys_.upper),
        dead_(old, OldStore::Family::kDead, keys_.upper),
        ranges_(old, OldStore::Family::kDead, keys_.upper) {}

  Result<> read() {
    TRY(live_.seek(keys_.lower));
    TRY(dead_.seek(keys_.lower));
    while (live_.is_valid() || dead_.is_valid()) {
      const bool is_live_first = !dead_.is_valid() || (live_.is_valid() && live_.key() < dead_.key());
      prefix_ = TRY(replica::split_partition((is_live_first ? live_ : dead_).key(), partition_key_));
      partition_ = {replica::token_in(prefix_), partition_key_};
      TRY(read_partition());
    }
    return {};
  }

 private:
  /// Nothing unless the cursor is in the current partition.
  std::optional<BytesView> suffix_at(const OldStore::Cursor& cursor) const {
    if (!cursor.is_valid() || !cursor.key().starts_with(prefix_)) return std::nullopt;
    return cursor.key().substr(prefix_.size());
  }

  /// A partition may have millions of range deletions, so it is read in stretches that each end with one.
  Result<> read_partition() {
    const BytesView head(&kHeadTag, 1);
    unswept_.clear();
    if (suffix_at(live_) == head) {
      TRY(add_old_deletions(live_.value(), unswept_));
      TRY(live_.next());
    }
    if (suffix_at(dead_) == head) TRY(dead_.next());

    Bytes reached;
    const bool has_dead = suffix_at(dead_).has_value();
    if (has_dead) TRY(ranges_.seek(concat(prefix_, kRangeTag)));
    while (has_dead && suffix_at(ranges_)) {
      const BytesView end = suffix_at(ranges_)->substr(1);
      const DeletionList::Fragment fragment = TRY(decode_old_fragment(ranges_.value()));
      if (fragment.start < reached || end > BytesView(&kRangeTag, 1)) return store::damaged("deletion");
      DeletionList deletions;
      deletions.add(fragment.start, end, fragment.deletion);
      TRY(read_stretch(reached, end, std::move(deletions)));
      reached = end;
      TRY(ranges_.next());
    }
    TRY(read_stretch(reached, BytesView(&kRangeTag, 1), {}));

    if (suffix_at(live_)) return store::damaged("key");
    if (suffix_at(dead_)) TRY(dead_.seek(concat(prefix_, kRangeTag + 1)));
    if (suffix_at(dead_)) return store::damaged("key");
    return {};
  }

  /// The suffixes in [start, end), of which `deletions` has the dead family's.
  Result<> read_stretch(BytesView start, BytesView end, DeletionList deletions) {
    const DeletionList::Fragments& unswept = unswept_.fragments();
    for (auto at = unswept.upper_bound(start); at != unswept.end() && at->second.start < end; ++at) {
      deletions.add(std::max<BytesView>(at->second.start, start), std::min<BytesView>(at->first, end),
                    at->second.deletion);
    }
    for (const auto& [fragment_end, fragment] : deletions.fragments()) {
      TRY(sink_.add_deletion(
          {store::Position(partition_.with(fragment.start)), fragment_end, fragment.deletion}));
    }
    while (true) {
      const BytesView live = suffix_at(live_).value_or(end);
      const BytesView dead = suffix_at(dead_).value_or(end);
      const BytesView suffix = std::min(live, dead);
      if (suffix >= end) return {};
      TRY(read_row(suffix, live == suffix, dead == suffix, deletions.deleted_at(suffix)));
    }
  }

  Result<> read_row(BytesView suffix, bool is_in_live, bool is_in_dead, Timestamp deleted_at) {
    TRY(store::decode_record((is_in_live ? live_ : dead_).value(), record_));
    if (is_in_live && is_in_dead) {
      TRY(store::decode_record(dead_.value(), remains_));
      merge_old_records(record_, remains_);
    }
    record_.drop_through(deleted_at);
    // A row's elements need its record if that has the clustering values as they were written.
    const bool names_elements = !record_.originals.empty() && table_.has_multi_cell_columns &&
                                TRY(store::place_in(table_, suffix)) == suffix;
    if (!record_.empty() || names_elements) TRY(sink_.add_row(partition_.with(suffix), record_));
    if (is_in_live) TRY(live_.next());
    if (is_in_dead) TRY(dead_.next());
    return {};
  }

  const schema::Table& table_;
  TableSink& sink_;
  const replica::KeyRange keys_;
  OldStore::Cursor live_;
  OldStore::Cursor dead_;
  /// A partition's range deletions lie after its dead rows, and are read beside them.
  OldStore::Cursor ranges_;

  Bytes prefix_;
  Bytes partition_key_;
  store::Key partition_;
  DeletionList unswept_;
  store::Record record_;
  store::Record remains_;
};

}  // namespace

Result<> read_old_table(const OldStore& old, const schema::Table& table, TableSink& sink) {
  return OldTableReader(old, table, sink).read();
}

}  // namespace sibila::upgrade

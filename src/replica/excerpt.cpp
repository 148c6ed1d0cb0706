#include "replica/excerpt.h"

#include "store/merge/cursor.h"

namespace sibila::replica {
namespace {

DeletionList clipped(const DeletionList& deletions, BytesView low, BytesView high) {
  DeletionList inside;
  for (const auto& [end, fragment] : deletions.fragments())
    inside.add(std::max<BytesView>(fragment.start, low), std::min<BytesView>(end, high), fragment.deletion);
  return inside;
}

/// It gives nothing for a record that deletions have emptied.
Result<std::size_t> take_record(store::Cursor& cursor, schema::Generation generation, Patch& patch) {
  const store::Record& record = *TRY(cursor.record());
  if (record.empty() && record.originals.empty()) return 0;
  Bytes& encoded = patch[flat_key(generation, cursor.key().with({}))].records[Bytes(cursor.key().suffix)];
  encode_record(record, encoded);
  return encoded.size();
}

/// Each of its two walks may bring the end nearer. The rows come last, and stop where the deletions did.
class ExcerptReader {
 public:
  ExcerptReader(store::Snapshot& snapshot, const schema::Table& table, std::size_t budget,
                std::size_t byte_budget)
      : table_(table), cursor_(snapshot, table.generation), budget_(budget), byte_budget_(byte_budget) {}

  Result<Excerpt> read(const KeyRange& range) && {
    excerpt_.reached = range.upper;
    lower_ = TRY(position_of(table_.generation, range.lower));
    upper_ = TRY(position_of(table_.generation, range.upper));
    TRY(cursor_.open(lower_.key(), upper_.key()));
    TRY(walk_deletions());
    TRY(walk_rows());
    for (const store::Fragment& fragment : fragments_) {
      if (fragment.start.key() >= upper_.key()) break;
      excerpt_.patch[flat_key(table_.generation, fragment.start.key().with({}))].deletions.add(
          fragment.start.suffix, std::min(fragment.end_key(), upper_.key()).suffix, fragment.deletion);
    }
    return std::move(excerpt_);
  }

 private:
  /// If so, the excerpt ends before `key`.
  bool ends_before(const store::Key& key, std::size_t keys, std::size_t bytes) {
    excerpt_.keys = std::max(excerpt_.keys, keys);
    if ((keys < budget_ && bytes < byte_budget_) || key <= lower_.key()) return false;
    excerpt_.reached = flat_key(table_.generation, key);
    upper_ = key;
    return true;
  }

  Result<> walk_deletions() {
    std::size_t bytes = 0;
    store::Position next = lower_;
    for (store::Fragment found;
         next.key() < upper_.key() && TRY(cursor_.deletions().next_fragment(next.key(), found));) {
      if (found.start.key() >= upper_.key() || ends_before(found.start.key(), fragments_.size(), bytes))
        break;
      bytes += found.start.partition.size() + found.start.suffix.size() + found.end.size();
      next = found.end_key();
      fragments_.push_back(found);
    }
    excerpt_.keys = std::max(excerpt_.keys, fragments_.size());
    return {};
  }

  Result<> walk_rows() {
    std::size_t keys = 0;
    std::size_t bytes = 0;
    store::Position row;
    for (; cursor_.is_valid() && cursor_.key() < upper_.key(); ++keys) {
      const store::Key start = cursor_.key().with(TRY(place_in(table_, cursor_.key().suffix)));
      if (start != row.key() && ends_before(start, keys, bytes)) break;
      row = start;
      bytes += TRY(take_record(cursor_, table_.generation, excerpt_.patch));
      TRY(cursor_.next());
    }
    excerpt_.keys = std::max(excerpt_.keys, keys);
    return {};
  }

  const schema::Table& table_;
  store::Cursor cursor_;
  const std::size_t budget_;
  const std::size_t byte_budget_;
  store::Position lower_;
  store::Position upper_;
  std::vector<store::Fragment> fragments_;
  Excerpt excerpt_;
};

}  // namespace

Result<Excerpt> read_excerpt(store::Snapshot& snapshot, const schema::Table& table, const KeyRange& range,
                             std::size_t budget, std::size_t byte_budget) {
  return ExcerptReader(snapshot, table, budget, byte_budget).read(range);
}

Patch take_before(Patch& patch, BytesView key) {
  Patch taken;
  while (!patch.empty() && patch.begin()->first < key && !key.starts_with(patch.begin()->first))
    taken.insert(patch.extract(patch.begin()));
  if (patch.empty() || !key.starts_with(patch.begin()->first)) return taken;
  auto& [prefix, rest] = *patch.begin();
  const BytesView place = key.substr(prefix.size());
  PartitionPatch& front = taken[prefix] = {clipped(rest.deletions, "", place)};
  rest.deletions = clipped(rest.deletions, place, "\xFF");
  while (!rest.records.empty() && rest.records.begin()->first < place)
    front.records.insert(rest.records.extract(rest.records.begin()));
  return taken;
}

Result<> add_row_state(store::Snapshot& snapshot, BytesView row_key, Patch& patch) {
  Bytes partition_key;
  const BytesView prefix = TRY(split_partition(row_key, partition_key));
  const BytesView place = row_key.substr(prefix.size());
  if (!place.starts_with(kStaticTag) && !place.starts_with(kRowTag)) return damaged("key");
  const store::Key row{token_in(prefix), partition_key, place};
  PartitionPatch& partition = patch[Bytes(prefix)];
  store::Cursor cursor(snapshot, generation_of(prefix));
  TRY(cursor.open(row, row.with(concat(place, store::kEndOfPartition))));
  if (const store::Fragment* covering = TRY(cursor.deletions().newest_at(row)))
    partition.deletions.add(covering->start.suffix, covering->end, covering->deletion);
  while (cursor.is_valid()) {
    TRY(take_record(cursor, generation_of(prefix), patch));
    TRY(cursor.next());
  }
  return {};
}

}  // namespace sibila::replica

#include "replica/excerpt.h"

#include "replica/unswept.h"

namespace sibila::replica {
namespace {

using storage::Family;

/// Calls `visit(end, fragment)` for the stored deletions that overlap the places in [low, high), while it
/// says to.
template <typename Visit>
Result<> visit_fragments(storage::Cursor& dead, BytesView prefix, BytesView low, BytesView high,
                         Visit visit) {
  for (dead.seek(concat(concat(prefix, kRangeTag), concat(low, '\0')), concat(prefix, kEndTag)); dead.valid();
       dead.next()) {
    ByteReader reader(dead.value());
    const DeletionList::Fragment fragment = take_fragment(reader);
    if (!reader.ok()) return damaged("deletion");
    if (fragment.start >= high || !visit(dead.key().substr(prefix.size() + 1), fragment)) break;
  }
  return dead.status();
}

DeletionList clipped(const DeletionList& deletions, BytesView low, BytesView high) {
  DeletionList inside;
  for (const auto& [end, fragment] : deletions.fragments())
    inside.add(std::max<BytesView>(fragment.start, low), std::min<BytesView>(end, high), fragment.deletion);
  return inside;
}

/// Each of its three walks may bring the end nearer; what lies past the last end is then cut off.
class ExcerptReader {
 public:
  ExcerptReader(storage::View& view, const schema::Table& table, const KeyRange& range, std::size_t budget,
                std::size_t byte_budget)
      : view_(view),
        table_(table),
        lower_(range.lower),
        budget_(budget),
        byte_budget_(byte_budget),
        excerpt_{.reached = range.upper} {}

  Result<Excerpt> read() && {
    TRY(walk_live());
    TRY(walk_dead());
    cut_to_range();
    return std::move(excerpt_);
  }

 private:
  struct Spent {
    std::size_t keys = 0;
    std::size_t bytes = 0;
    Bytes last_row;
  };

  BytesView low_in(BytesView prefix) const {
    return lower_.starts_with(prefix) ? BytesView(lower_).substr(prefix.size()) : "";
  }
  BytesView high_in(BytesView prefix) const {
    if (excerpt_.reached <= prefix) return "";
    return excerpt_.reached.starts_with(prefix) ? BytesView(excerpt_.reached).substr(prefix.size()) : "\xFF";
  }

  /// False, and the excerpt ends before `row`, if the budget is spent and a row starts there.
  bool spend(Spent& spent, Bytes row, std::size_t bytes) {
    if ((spent.keys >= budget_ || spent.bytes >= byte_budget_) && row != spent.last_row && row > lower_) {
      excerpt_.reached = std::min(excerpt_.reached, row);
      return false;
    }
    spent = {spent.keys + 1, spent.bytes + bytes, std::move(row)};
    excerpt_.keys = std::max(excerpt_.keys, spent.keys);
    return true;
  }

  Result<bool> take_record(Spent& spent, BytesView prefix, const storage::Cursor& cursor) {
    const BytesView suffix = cursor.key().substr(prefix.size());
    if (!spend(spent, concat(prefix, TRY(place_in(table_, suffix))), cursor.value().size())) return false;
    TRY(excerpt_.patch[Bytes(prefix)].merge_record(suffix, cursor.value()));
    return true;
  }

  Result<> walk_live() {
    const auto cursor = view_.cursor(Family::kLive, storage::Reach::kBulk);
    Spent spent;
    Bytes partition_key;
    for (cursor->seek(lower_, excerpt_.reached); cursor->valid(); cursor->next()) {
      const BytesView prefix = TRY(split_partition(cursor->key(), partition_key));
      if (cursor->key().substr(prefix.size()).starts_with(kHeadTag)) {
        TRY(excerpt_.patch[Bytes(prefix)].deletions.add_encoded(cursor->value()));
        continue;
      }
      if (spent.keys == 0 && prefix < lower_)
        TRY(load_unswept(view_, prefix, excerpt_.patch[Bytes(prefix)].deletions));
      if (!TRY(take_record(spent, prefix, *cursor))) break;
    }
    return cursor->status();
  }

  Result<> walk_dead() {
    const auto cursor = view_.cursor(Family::kDead, storage::Reach::kBulk);
    Spent records;
    Spent fragments;
    Bytes partition_key;
    const Bytes table_end = keys_of(table_.generation).upper;
    // A partition's deletions follow its rows, so they may lie past the range's end.
    for (Bytes next = lower_; cursor->seek(next, table_end), cursor->valid();) {
      const Bytes prefix(TRY(split_partition(cursor->key(), partition_key)));
      if (prefix >= excerpt_.reached) break;
      const Bytes first = std::max(lower_, concat(prefix, kStaticTag));
      const Bytes last = std::min(excerpt_.reached, concat(prefix, kRangeTag));
      if (first < last) {
        for (cursor->seek(first, last); cursor->valid() && TRY(take_record(records, prefix, *cursor));)
          cursor->next();
        TRY(cursor->status());
      }
      TRY(visit_fragments(*cursor, prefix, low_in(prefix), Bytes(high_in(prefix)),
                          [&](BytesView end, const DeletionList::Fragment& fragment) {
                            if (!spend(fragments, prefix + fragment.start,
                                       end.size() + fragment.start.size()))
                              return false;
                            excerpt_.patch[prefix].deletions.add(fragment.start, end, fragment.deletion);
                            return true;
                          }));
      next = concat(prefix, kEndTag);
    }
    return cursor->status();
  }

  void cut_to_range() {
    for (auto& [prefix, partition] : excerpt_.patch) {
      const BytesView high = high_in(prefix);
      partition.records.erase(partition.records.lower_bound(high), partition.records.end());
      partition.deletions = clipped(partition.deletions, low_in(prefix), high);
    }
  }

  storage::View& view_;
  const schema::Table& table_;
  const Bytes lower_;
  const std::size_t budget_;
  const std::size_t byte_budget_;
  Excerpt excerpt_;
};

}  // namespace

Result<Excerpt> read_excerpt(storage::View& view, const schema::Table& table, const KeyRange& range,
                             std::size_t budget, std::size_t byte_budget) {
  return ExcerptReader(view, table, range, budget, byte_budget).read();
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

Result<> add_row_state(storage::View& view, BytesView row_key, Patch& patch) {
  Bytes partition_key;
  const BytesView prefix = TRY(split_partition(row_key, partition_key));
  const BytesView place = row_key.substr(prefix.size());
  if (!place.starts_with(kStaticTag) && !place.starts_with(kRowTag)) return damaged("key");
  const auto [entry, is_new] = patch.try_emplace(Bytes(prefix));
  PartitionPatch& partition = entry->second;
  if (is_new) TRY(load_unswept(view, prefix, partition.deletions));
  for (const Family family : {Family::kLive, Family::kDead}) {
    const auto cursor = view.cursor(family, storage::Reach::kPrefix);
    for (cursor->seek(row_key, concat(row_key, '\xFF')); cursor->valid(); cursor->next())
      TRY(partition.merge_record(cursor->key().substr(prefix.size()), cursor->value()));
    TRY(cursor->status());
    if (family == Family::kLive) continue;
    TRY(visit_fragments(*cursor, prefix, place, concat(place, '\0'),
                        [&](BytesView end, const DeletionList::Fragment& fragment) {
                          return partition.deletions.add(fragment.start, end, fragment.deletion), true;
                        }));
  }
  return {};
}

Result<> erase_some(Edit& edit, Family family, KeyRange& range, std::size_t budget) {
  if (range.lower >= range.upper) return {};
  const auto cursor = edit.view(family).cursor(family, storage::Reach::kBulk);
  for (cursor->seek(range.lower, range.upper); cursor->valid() && budget > 0; cursor->next(), --budget)
    edit.batch.erase(family, cursor->key());
  TRY(cursor->status());
  range.lower = cursor->valid() ? cursor->key() : range.upper;
  return {};
}

}  // namespace sibila::replica

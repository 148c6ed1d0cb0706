#include "replica/deletion_list.h"

#include <vector>

#include "replica/keys.h"
#include "replica/record.h"

namespace sibila::replica {

void DeletionList::add(BytesView start, BytesView end, model::Deletion deletion) {
  if (start >= end) return;
  std::vector<std::pair<Bytes, Fragment>> pieces;
  const auto keep = [&](BytesView from, BytesView to, model::Deletion winner) {
    if (from >= to) return;
    if (!pieces.empty() && pieces.back().second.deletion == winner) {
      pieces.back().first = to;
    } else {
      pieces.emplace_back(to, Fragment{Bytes(from), winner});
    }
  };
  Bytes reached(start);
  for (auto old = fragments_.upper_bound(start); old != fragments_.end() && old->second.start < end;
       old = fragments_.erase(old)) {
    const BytesView old_start = old->second.start;
    const BytesView old_end = old->first;
    keep(old_start, start, old->second.deletion);
    keep(reached, old_start, deletion);
    keep(std::max(start, old_start), std::min(end, old_end), std::max(deletion, old->second.deletion));
    keep(end, old_end, old->second.deletion);
    reached = old_end;
  }
  keep(reached, end, deletion);
  for (auto& piece : pieces) fragments_.insert(std::move(piece));
}

void DeletionList::advance(BytesView resume) {
  const auto first = fragments_.begin();
  if (resume < first->first) {
    first->second.start = resume;
  } else {
    fragments_.erase(first);
  }
}

Timestamp DeletionList::deleted_at(BytesView place) const {
  const auto found = fragments_.upper_bound(place);
  const bool covered = found != fragments_.end() && found->second.start <= place;
  return covered ? found->second.deletion.timestamp : kNoTimestamp;
}

Bytes DeletionList::encode() const {
  Bytes out;
  for (const auto& [end, fragment] : fragments_) {
    append_sized(out, end);
    append_fragment(out, fragment);
  }
  return out;
}

Result<> DeletionList::add_encoded(BytesView encoded) {
  for (ByteReader reader(encoded); !reader.at_end();) {
    const BytesView end = reader.take_sized();
    const Fragment fragment = take_fragment(reader);
    if (!reader.ok()) return damaged("deletion");
    add(fragment.start, end, fragment.deletion);
  }
  return {};
}

void append_fragment(Bytes& out, const DeletionList::Fragment& fragment) {
  append_sized(out, fragment.start);
  append_big_endian(out, fragment.deletion.timestamp);
  append_big_endian(out, fragment.deletion.made_at);
}

DeletionList::Fragment take_fragment(ByteReader& reader) {
  return {Bytes(reader.take_sized()),
          {reader.take_big_endian<Timestamp>(), reader.take_big_endian<Seconds>()}};
}

}  // namespace sibila::replica

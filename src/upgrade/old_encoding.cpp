#include "upgrade/old_encoding.h"

#include "replica/keys.h"

namespace sibila::upgrade {
namespace {

replica::DeletionList::Fragment take_fragment(ByteReader& reader) {
  return {Bytes(reader.take_sized()),
          {reader.take_big_endian<Timestamp>(), reader.take_big_endian<Seconds>()}};
}

}  // namespace

Result<replica::DeletionList::Fragment> decode_old_fragment(BytesView encoded) {
  ByteReader reader(encoded);
  replica::DeletionList::Fragment fragment = take_fragment(reader);
  if (!reader.ok()) return store::damaged("deletion");
  return fragment;
}

Result<> add_old_deletions(BytesView encoded, replica::DeletionList& deletions) {
  for (ByteReader reader(encoded); !reader.at_end();) {
    const BytesView end = reader.take_sized();
    const replica::DeletionList::Fragment fragment = take_fragment(reader);
    if (!reader.ok()) return store::damaged("deletion");
    deletions.add(fragment.start, end, fragment.deletion);
  }
  return {};
}

Result<replica::Patch> decode_old_patch(BytesView encoded) {
  replica::Patch patch;
  Bytes partition_key;
  for (ByteReader reader(encoded); !reader.at_end();) {
    const BytesView prefix = reader.take_sized();
    if (TRY(replica::split_partition(prefix, partition_key)) != prefix) return store::damaged("patch");
    replica::PartitionPatch& partition = patch[Bytes(prefix)];
    TRY(add_old_deletions(reader.take_sized(), partition.deletions));
    for (std::uint64_t left = reader.take_varint(); left > 0 && reader.ok(); --left) {
      const BytesView suffix = reader.take_sized();
      TRY(partition.merge_record(suffix, reader.take_sized()));
      if (!suffix.starts_with(store::kStaticTag) && !suffix.starts_with(store::kRowTag)) reader.mark_failed();
    }
    if (!reader.ok()) return store::damaged("patch");
  }
  return patch;
}

}  // namespace sibila::upgrade

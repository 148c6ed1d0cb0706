#pragma once

#include "replica/patch.h"

/// How format 1 wrote deletions and patches. Its keys and records have the bytes that they have now.
///
///     patch       partition...
///     partition   prefix  deletions  record count  (suffix  record)...
///     deletions   (end  fragment)...
///     fragment    start  write time (8 bytes)  time made (8 bytes)
///
/// The count is a varint, and each string follows its length.
namespace sibila::upgrade {

Result<replica::DeletionList::Fragment> decode_old_fragment(BytesView encoded);
Result<> add_old_deletions(BytesView encoded, replica::DeletionList& deletions);
Result<replica::Patch> decode_old_patch(BytesView encoded);

/// Of two spellings of one key, format 1 showed the one with the greater bytes, and not the later.
inline void merge_old_records(store::Record& record, const store::Record& other) {
  const BytesView originals = std::max(record.originals, other.originals);
  record.merge(other);
  record.originals = originals;
}

}  // namespace sibila::upgrade

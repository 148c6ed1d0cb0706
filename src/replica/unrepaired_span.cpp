#include "replica/unrepaired_span.h"

#include "store/record_bytes.h"

namespace sibila::replica {

Result<UnrepairedSpan> UnrepairedSpan::from_key(BytesView key) {
  ByteReader reader(key);
  const UnrepairedSpan span{reader.take_big_endian<schema::Generation>(),
                            {reader.take_big_endian<ring::Token>(), reader.take_big_endian<ring::Token>()},
                            reader.take_big_endian<std::uint64_t>(),
                            reader.take_big_endian<Timestamp>()};
  if (!reader.ok() || !reader.at_end()) return store::damaged("unrepaired span");
  return span;
}

Bytes UnrepairedSpan::key() const {
  return big_endian(table) + big_endian(tokens.first) + big_endian(tokens.last) + big_endian(epoch) +
         big_endian(since);
}

Timestamp take_earliest_write(store::BatchReader& reader) {
  Timestamp earliest = std::numeric_limits<Timestamp>::max();
  for (store::Change change; reader.next_change(change);) {
    if (change.kind == store::Change::Kind::kDeletion) {
      earliest = std::min(earliest, change.deletion.timestamp);
      continue;
    }
    store::RecordReader record(change.record);
    if (record.marker() != nullptr) earliest = std::min(earliest, record.marker()->timestamp);
    while (!record.at_end()) earliest = std::min(earliest, record.take_cell().stamp.timestamp);
  }
  return earliest;
}

}  // namespace sibila::replica

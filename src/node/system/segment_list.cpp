#include "node/system/segment_list.h"

namespace sibila::node {

Bytes SegmentList::encode() const {
  Bytes bytes;
  append_sized(bytes, store::encode_manifest({.next_number = UINT64_MAX, .logs = {0}, .version = version}));
  for (const auto& [keyspace, ranges] : held) {
    append_sized(bytes, keyspace);
    append_varint(bytes, ranges.size());
    for (const model::TokenRange& range : ranges) bytes += big_endian(range.first) + big_endian(range.last);
  }
  return bytes;
}

std::optional<SegmentList> SegmentList::decode(BytesView bytes, store::SegmentFiles& files) {
  ByteReader reader(bytes);
  std::optional<store::Manifest> manifest = store::decode_manifest(reader.take_sized(), files);
  if (!manifest) return std::nullopt;
  SegmentList list{std::move(manifest->version)};
  while (!reader.at_end()) {
    model::TokenRanges& ranges = list.held[std::string(reader.take_sized())];
    for (std::uint64_t left = reader.take_varint(); left > 0 && reader.ok(); --left)
      ranges.push_back({reader.take_big_endian<ring::Token>(), reader.take_big_endian<ring::Token>()});
  }
  return reader.ok() ? std::optional(std::move(list)) : std::nullopt;
}

std::vector<store::SegmentPtr> SegmentList::segments() const {
  std::vector<store::SegmentPtr> all;
  for (const auto& [table, runs] : version.tables) {
    for (const store::RunPtr& run : *runs) all.insert(all.end(), run->segments.begin(), run->segments.end());
  }
  return all;
}

Result<replica::Excerpt> read_held_rows(store::Snapshot& snapshot, const schema::Table& table,
                                        const Bytes& from, const model::TokenRanges& held) {
  constexpr std::size_t kKeysInPiece = 4096;
  constexpr std::size_t kBytesInPiece = 256 << 10;
  const replica::KeyRange rest{from, replica::keys_of(table.generation).upper};
  replica::Excerpt piece = TRY(replica::read_excerpt(snapshot, table, rest, kKeysInPiece, kBytesInPiece));
  std::erase_if(piece.patch, [&](const auto& partition) {
    const ring::Token token = replica::token_in(partition.first);
    return !model::overlaps_any({token, token}, held);
  });
  return piece;
}

}  // namespace sibila::node

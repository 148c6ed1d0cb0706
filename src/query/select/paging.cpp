#include "query/select/paging.h"

namespace sibila::query {
namespace {

constexpr char kPagingFormat = 1;

/// Tells damage and strangers' states apart from ours. It is no secret, so the contents are checked too.
std::uint32_t paging_checksum(BytesView bytes) {
  return static_cast<std::uint32_t>(ring::token_of(bytes));
}

}  // namespace

Bytes encode_paging_state(const PagingState& state) {
  Bytes out{kPagingFormat};
  append_sized(out, state.position.partition_key);
  append_value(out, state.position.clustering_key);
  append_varint(out, state.rows);
  append_varint(out, state.rows_in_partition);
  append_big_endian(out, paging_checksum(out));
  return out;
}

Result<PagingState> decode_paging_state(BytesView bytes, const schema::Table& table) {
  ByteReader in(bytes);
  if (in.take_byte() != kPagingFormat) return bad_paging_state();
  PagingState state{.position = {Bytes(in.take_sized()), std::optional<Bytes>(in.take_value())},
                    .rows = in.take_varint(),
                    .rows_in_partition = in.take_varint()};
  const BytesView covered = bytes.substr(0, bytes.size() - in.rest().size());
  const model::Position& position = state.position;
  const bool sound = in.take_big_endian<std::uint32_t>() == paging_checksum(covered) && in.ok() &&
                     in.at_end() && !position.partition_key.empty() &&
                     position.partition_key.size() <= ring::kMaxKeySize &&
                     ring::split_partition_key(position.partition_key, table.partition_key_size) &&
                     (!position.clustering_key || model::is_whole_key(table, *position.clustering_key));
  if (!sound) return bad_paging_state();
  return state;
}

Failure bad_paging_state() {
  return fail(ErrorCode::kProtocol, "Invalid value for the paging state");
}

}  // namespace sibila::query

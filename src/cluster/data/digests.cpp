#include "cluster/data/digests.h"

#include "cluster/data/row_codec.h"
#include "store/checksum.h"

namespace sibila::cluster {
namespace {

bool has_digests(const wire::Rows& reply) {
  return !reply.digests().empty();
}

bool restore_from(const wire::Rows& whole, std::span<const DecodedRows::Row> rows, wire::Rows& reply) {
  const auto digests = static_cast<std::size_t>(reply.digests_size());
  // One that has reached the end has no fewer rows than the other, unless they differ.
  if (rows.empty() || (whole.is_complete() && rows.size() < digests) ||
      (reply.is_complete() && digests < rows.size()))
    return false;
  const std::size_t common = std::min(rows.size(), digests);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < common; ++i) {
    if (store::checksum(rows[i].encoded) != reply.digests(static_cast<int>(i))) return false;
    bytes += rows[i].encoded.size();
  }
  reply.set_rows(whole.rows().substr(0, bytes));
  reply.set_is_complete(reply.is_complete() && common == digests);
  reply.clear_digests();
  return true;
}

}  // namespace

Result<wire::Rows> as_digests(const wire::Rows& reply, const schema::Table& table) {
  DecodedRows decoded;
  TRY(decoded.decode(reply.rows(), table));
  wire::Rows digests;
  digests.set_is_complete(reply.is_complete());
  for (const DecodedRows::Row& row : decoded.rows()) digests.add_digests(store::checksum(row.encoded));
  return digests;
}

Result<bool> restore_rows(std::span<wire::Rows> replies, const schema::Table& table) {
  if (std::ranges::none_of(replies, has_digests)) return true;
  const auto whole = std::ranges::find_if_not(replies, has_digests);
  if (whole == replies.end()) return false;
  DecodedRows decoded;
  TRY(decoded.decode(whole->rows(), table));
  return std::ranges::all_of(replies, [&](wire::Rows& reply) {
    return !has_digests(reply) || restore_from(*whole, decoded.rows(), reply);
  });
}

}  // namespace sibila::cluster

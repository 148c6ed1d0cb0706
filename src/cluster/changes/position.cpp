#include "cluster/changes/position.h"

#include "store/checksum.h"
#include "store/varint.h"

// The bytes of a position:
//
//     rows (8)  flags  epoch  losses  quorum  cursor...  check (4)
//     cursor    log (8)  writes  repairs
//
// The other numbers are varints, and each offset is its difference from the one before. The check is of the
// table's id too.
namespace sibila::cluster {
namespace {

constexpr std::uint8_t kHasCaughtUp = 1;
constexpr std::uint8_t kIsNewReader = 2;

Bytes position_check(BytesView bytes, const schema::Table& table) {
  return big_endian(static_cast<std::uint32_t>(store::checksum(bytes, store::checksum(table.id))));
}

}  // namespace

Result<ChangePosition> ChangePosition::parse(std::string_view text, const schema::Table& table) {
  ChangePosition position;
  if (text.empty()) return position;
  const Bytes bytes = from_hex(text).value_or(Bytes());
  const std::size_t size = bytes.size() - std::min(bytes.size(), sizeof(std::uint32_t));
  const BytesView body = BytesView(bytes).substr(0, size);
  ByteReader reader(body);
  position.rows = reader.take_big_endian<std::uint64_t>();
  const std::uint8_t flags = reader.take_byte();
  position.has_caught_up = (flags & kHasCaughtUp) != 0;
  position.is_new_reader = (flags & kIsNewReader) != 0;
  position.epoch = reader.take_varint();
  position.losses = reader.take_varint();
  position.quorum = reader.take_varint();
  for (replica::Offset last = 0; !reader.at_end();) {
    Cursor& cursor = position.cursors[reader.take_big_endian<replica::LogId>()];
    for (replica::Offset* offset : {&cursor.writes, &cursor.repairs}) {
      last = *offset = store::wrapping_sum(last, store::take_signed_varint(reader));
      if (!is_sound_offset(last)) reader.mark_failed();
    }
  }
  if (reader.ok() && bytes.substr(size) == position_check(body, table) && to_hex(bytes) == text)
    return position;
  return invalid(
      "That is no position in the changes of {}.{}. It is mistyped, or is of another table, such as one that "
      "had this name and was dropped",
      table.keyspace, table.name);
}

std::string ChangePosition::to_text(const schema::Table& table) const {
  Bytes bytes = big_endian(rows);
  bytes.push_back(static_cast<char>((has_caught_up ? kHasCaughtUp : 0) | (is_new_reader ? kIsNewReader : 0)));
  append_varint(bytes, epoch);
  append_varint(bytes, losses);
  append_varint(bytes, quorum);
  replica::Offset last = 0;
  for (const auto& [log, cursor] : cursors) {
    append_big_endian(bytes, log);
    for (const replica::Offset offset : {cursor.writes, cursor.repairs})
      store::append_signed_varint(bytes, offset - std::exchange(last, offset));
  }
  bytes += position_check(bytes, table);
  return to_hex(bytes);
}

}  // namespace sibila::cluster

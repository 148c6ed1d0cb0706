#include "replica/row_reader.h"

#include "replica/keys.h"

namespace sibila::replica {
namespace {

/// A seek costs about as much as this many steps.
constexpr std::size_t kStepsBeforeSeek = 4;

}  // namespace

std::optional<Bytes> RowReader::next_wanted(BytesView element, const RowLoader& loader) const {
  if (element.size() < sizeof(schema::ColumnId)) return std::nullopt;
  const auto id = load_big_endian<schema::ColumnId>(element.data());
  const BytesView key = element.substr(sizeof id);
  const auto past_column = [&] { return model::after_prefix(big_endian(id)); };
  if (!read_.table->dropped_columns.empty() && read_.table->find_column(id) == nullptr) return past_column();
  if (read_.projection == nullptr || !loader.has_element_of(id)) return std::nullopt;
  const model::Projection::Column* column = read_.projection->find(id);
  if (column == nullptr) return past_column();
  if (column->elements.empty()) return std::nullopt;
  const auto slice = std::ranges::upper_bound(column->elements, key, {}, &model::Slice::end);
  if (slice == column->elements.end()) return past_column();
  return slice->start <= key ? std::nullopt : std::optional(big_endian(id) + slice->start);
}

// A record with only tombstones counts as dead, so a jump may pass it and land on an element that it hides.
Result<> RowReader::recover_record(store::Cursor& cursor, RowLoader& loader) {
  const store::Position landed(cursor.key());
  TRY(cursor.seek(row_.key()));
  if (cursor.is_valid() && cursor.key() == row_.key()) TRY(loader.add(row_.suffix, *TRY(cursor.record())));
  return cursor.seek(landed.key());
}

Result<> RowReader::load(store::Cursor& cursor, RowLoader& loader) {
  TRY(loader.begin(cursor.key().suffix, true));
  row_ = cursor.key().with(loader.place());
  const std::size_t place_size = row_.suffix.size();
  const bool has_jumped = std::exchange(jumps_seen_, cursor.jumps()) != cursor.jumps();
  if (has_jumped && cursor.key().suffix.size() > place_size) TRY(recover_record(cursor, loader));

  std::size_t unwanted = 0;
  while (cursor.is_valid() && cursor.key().suffix.starts_with(row_.suffix) &&
         same_partition(cursor.key(), row_.key())) {
    ++keys_read_;
    const BytesView suffix = cursor.key().suffix;
    if (const std::optional<Bytes> wanted = next_wanted(suffix.substr(place_size), loader)) {
      TRY(++unwanted % kStepsBeforeSeek != 0 ? cursor.next()
                                             : cursor.seek(row_.key().with(row_.suffix + *wanted)));
    } else {
      const bool may_be_seen = TRY(loader.add(suffix, *TRY(cursor.record())));
      TRY(may_be_seen ? cursor.next() : cursor.pass_dead(read_.now));
    }
  }
  return {};
}

}  // namespace sibila::replica

#include "store/room.h"

#include <bit>

#include "base/log.h"

namespace sibila::store {
namespace {

constexpr std::string_view kNearlyFull =
    "The disk is nearly full, so writes are refused until there is room. Reads, DROP and TRUNCATE go on";
constexpr std::uint64_t kLeastReserve = 16 << 20;
constexpr std::uint64_t kMostWrittenBetweenLooks = 256 << 10;

}  // namespace

Room::Room(const disk::FileSystem& disk, std::uint64_t reserve)
    : disk_(disk), reserve_(std::max(reserve, kLeastReserve)) {
  look();
}

Result<> Room::status() const {
  if (is_short_) return fail(ErrorCode::kIo, "{}", kNearlyFull);
  return {};
}

void Room::look() {
  const disk::Space space = disk_.space();
  const std::uint64_t reserve = std::min(reserve_, space.capacity / 10);
  written_between_looks_ = std::bit_floor(std::min(kMostWrittenBetweenLooks, reserve / 8));
  const bool is_short = space.free < reserve;
  if (is_short_.exchange(is_short) == is_short) return;
  is_short ? log::error("{}", kNearlyFull) : log::info("The disk has room again");
}

void Room::note_written(std::uint64_t count_before, std::uint64_t bytes) {
  if ((count_before ^ (count_before + bytes)) >= written_between_looks_) look();
}

}  // namespace sibila::store

#pragma once

#include "store/counter.h"
#include "store/record.h"
#include "store_trials/dice.h"
#include "unit/support/support.h"

/// Inputs for round trips: anything that an encoding must take, and not only what a workload makes.
namespace sibila::store {

using trials::Dice;

/// Stops at the first seed that fails.
inline void for_seeds(std::uint64_t count, const std::function<void(Dice&)>& test) {
  for (std::uint64_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("Seed {}", seed));
    Dice dice(seed);
    test(dice);
  }
}

/// Spaces are for the reader.
inline Bytes hex(std::string digits) {
  std::erase(digits, ' ');
  return from_hex(digits).value();
}

/// Of any magnitude, and often at an edge.
inline std::int64_t any_integer(Dice& dice) {
  if (dice.one_in(6)) return dice.among<std::int64_t>({INT64_MIN, INT64_MIN + 1, -1, 0, 1, INT64_MAX});
  const auto bits = static_cast<std::int64_t>(dice.next());
  return bits >> dice.below(64);
}

inline model::Stamp any_stamp(Dice& dice) {
  if (dice.one_in(2)) return {.timestamp = dice.one_in(2) ? 5 : any_integer(dice)};
  return {.timestamp = any_integer(dice),
          .ttl = dice.among({0, 1, 86'400, INT32_MAX}),
          .expires_at = dice.between(-model::kFarthestTime, model::kFarthestTime),
          .purge_delay = dice.among<std::uint32_t>({0, 0, 9, UINT32_MAX})};
}

/// The values of one column. Each kind suits another encoding.
class Values {
 public:
  explicit Values(Dice& dice) : kind_(dice.below(6)), size_(dice.below(40)), variety_(dice.below(5)) {}

  Bytes next(Dice& dice) const {
    const double reading = static_cast<double>(dice.between(-500, 500)) / 10;
    switch (kind_) {
      case 0: return dice.bytes(size_);
      case 1: return Bytes(size_, '\xFF') + static_cast<char>(dice.below(variety_ + 1));
      case 2: return big_endian(std::bit_cast<std::int64_t>(reading));
      case 3: return big_endian(std::bit_cast<std::int32_t>(static_cast<float>(reading)));
      case 4: return Dice(dice.below(variety_ + 1)).bytes(size_ + dice.below(2));
      default:
        return fmt::format("The wind blows at {} knots", dice.below(1000)).substr(dice.below(size_ + 1) / 2);
    }
  }

 private:
  std::size_t kind_;
  std::size_t size_;
  std::size_t variety_;
};

inline Record any_record(Dice& dice, std::span<const Values> columns) {
  Record record;
  const model::Stamp usual = any_stamp(dice);
  if (dice.one_in(2)) record.marker = usual;
  if (dice.one_in(5)) record.originals = record.own(dice.bytes(dice.below(9)));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (dice.one_in(4)) continue;
    Cell cell{.column = static_cast<schema::ColumnId>(i * i * 1000),
              .kind = dice.one_in(4) ? static_cast<Cell::Kind>(dice.below(4)) : Cell::Kind::kValue,
              .stamp = dice.one_in(4) ? any_stamp(dice) : usual};
    if (cell.kind == Cell::Kind::kValue) cell.value = record.own(columns[i].next(dice));
    if (cell.kind == Cell::Kind::kCounter) cell.value = record.own(dice.bytes(kShardSize * dice.below(3)));
    record.cells.push_back(cell);
  }
  return record;
}

inline std::vector<Values> any_columns(Dice& dice) {
  std::vector<Values> columns;
  for (std::size_t left = dice.below(5); left > 0; --left) columns.emplace_back(dice);
  return columns;
}

inline bool are_alike(const Record& a, const Record& b) {
  const auto fields = [](const Cell& cell) {
    return std::tie(cell.column, cell.kind, cell.stamp, cell.value);
  };
  return a.marker == b.marker && a.originals == b.originals &&
         std::ranges::equal(a.cells, b.cells, {}, fields, fields);
}

}  // namespace sibila::store

#pragma once

#include <span>

#include "model/filter.h"
#include "model/row_view.h"

/// Whether data from another node is what its table says. The code that compares and prints values relies on
/// that.
namespace sibila::model {

/// Some 35,000 years. Times within it can be added, and turned into microseconds, without overflow.
inline constexpr Seconds kFarthestTime = Seconds{1} << 40;

constexpr bool is_sound_time(Seconds time) {
  return time > -kFarthestTime && time < kFarthestTime;
}

constexpr bool is_sound_expiry(Seconds time) {
  return time == kNeverExpires || is_sound_time(time);
}

/// One value for each column.
bool are_sound_values(std::span<const schema::Column> columns, std::span<const BytesView> values);
/// Of a column outside the key. `element` counts only in a multi-cell column.
bool is_sound_cell(const schema::Column& column, BytesView element, BytesView value);
bool is_sound(const schema::Table& table, const RowView& row);
bool is_sound(const Predicate& predicate);

}  // namespace sibila::model

#pragma once

#include <map>
#include <string>

#include "replica/changes/log_entries.h"

namespace sibila::cluster {

/// No offset is this high, so one that a client or another node gives leaves room for arithmetic.
inline constexpr replica::Offset kOffsetLimit = replica::Offset{1} << 62;

constexpr bool is_sound_offset(replica::Offset offset) {
  return offset >= 0 && offset < kOffsetLimit;
}

/// Where a reader is in a table's change stream. The reader holds it, and no node remembers it. By default it
/// is at the oldest change kept.
struct ChangePosition {
  struct Cursor {
    replica::Offset writes = 0;
    replica::Offset repairs = 0;
  };

  /// Refuses one that is mistyped, or of another table. The empty text is the default position.
  static Result<ChangePosition> parse(std::string_view text, const schema::Table& table);
  /// In hexadecimal digits. The texts of one reader's positions ascend.
  std::string to_text(const schema::Table& table) const;

  /// How many rows the reader has been given.
  std::uint64_t rows = 0;
  /// Whether the last of those said that it had caught up.
  bool has_caught_up = false;
  /// Until it has heard from every member at once.
  bool is_new_reader = true;
  /// Of the view under which it was made. A node that is behind it may not know of a member that has a
  /// cursor.
  std::uint64_t epoch = 0;

  /// These two are of the last time that it had read every log to its end: how many members the cluster had
  /// lost, and how many more it takes to lose every log of a write at a quorum.
  std::uint64_t losses = 0;
  std::uint64_t quorum = 0;

  std::map<replica::LogId, Cursor> cursors;
};

}  // namespace sibila::cluster

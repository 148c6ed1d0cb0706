#pragma once

#include "views/ledger.h"

/// The writes that bring a view up to date with one row of its first table. refresh.cpp says in what order.
namespace sibila::views {

/// Something that is written for a row, away from it: the view's row or the group's member, or else the entry
/// by which a joined row finds it.
struct Placement {
  auto operator<=>(const Placement&) const = default;

  static Result<Placement> decode(BytesView entry);
  Bytes encode() const;
  bool is_in_view() const { return source == 0; }

  /// The number of the joined table, or 0.
  std::size_t source = 0;
  RowKey key;
};
using Placements = boost::container::small_vector<Placement, 1>;

Placements placements_of(const Derivation& derived);

/// What the ledger is told before a row is published.
struct Intent {
  static Intent of(const Derivation& derived);
  bool is_empty() const { return placements.empty() && due == model::kNeverExpires; }
  bool covers(const Intent& other) const {
    return placements == other.placements && due == other.due && lasts_until >= other.lasts_until;
  }

  Placements placements;
  Seconds due = model::kNeverExpires;
  /// No placement outlasts this second. With none, it is any that has passed.
  Seconds lasts_until = 0;
};

/// The writes for one row under one version. What they replace has a lower one.
struct Publication {
  /// To the row's own partition of the ledger, and to those of the rows that it is joined to.
  void record(Changes& changes, const Intent& intent) const;
  /// `replaces` says that the view may have an earlier version under that key.
  void publish(Changes& changes, const Derivation& derived, bool replaces) const;
  void withdraw(Changes& changes, const Placement& stale) const;
  /// Once it has been withdrawn.
  void forget(Changes& changes, const Placement& stale) const;

  const KeptView& view;
  const RowKey& row;
  Timestamp version;
};

/// Spreads the members of a group over its branches.
std::uint64_t member_hash(const RowKey& row);
LedgerKey member_key(const RowKey& group, const RowKey& row);

}  // namespace sibila::views

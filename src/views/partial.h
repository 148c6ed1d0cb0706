#pragma once

#include "views/derivation.h"

namespace sibila::views {

/// The totals of some of a group's members, in a form that can be added to others. A member is stored as the
/// partial total of itself:
///
///     clustering values as written   for each total: (how many values, their sum or extreme)
class PartialTotal {
 public:
  explicit PartialTotal(const KeptView& view);

  /// Takes a member or a partial total, as a row of the ledger.
  Result<> add(const model::RowView& row);

  bool is_empty() const { return is_empty_; }
  /// When the last of them expires.
  Seconds expires_at() const { return expires_at_; }
  BytesView originals() const { return originals_; }
  Result<Bytes> encode();
  /// For an output that is a total. As in SQL, all but a count are null if every value was.
  Result<query::Value> result(std::size_t output);

 private:
  struct Term {
    std::uint64_t count = 0;
    /// Null for a count, and for an output that is no total.
    std::unique_ptr<query::functions::Accumulator> values;
    /// A sum of decimals may need more digits than a number can have. It is stored as empty, and shown as
    /// null.
    bool has_overflowed = false;
  };

  const KeptView& view_;
  /// By output.
  std::vector<Term> terms_;
  Bytes originals_;
  Seconds expires_at_ = 0;
  bool is_empty_ = true;
};

Bytes encode_member(const KeptView& view, const Derivation& derived);

}  // namespace sibila::views

#pragma once

#include "model/read.h"
#include "views/changes.h"
#include "views/derivation.h"

/// A view's ledger is an ordinary table, so it is replicated, repaired and moved as any other is. Each of its
/// rows has the partition key of the row that it is about, and so lies on the same replicas.
///
///     partition of     subject                 entry          what it says
///     the first table  'r'  clustering key     a placement    this may have been published for that row
///     joined table N   'j'  N  clustering key  a row's key    that row of the first table is joined to this
///     the view         'm'  clustering key     hash, row key  a member: what that row adds to this group
///     the view         'p'  clustering key     a branch       a partial total of some of the members
///     the view         'b'  clustering key     a branch, tag  its last version, and whether it is split
///     "build"          'B'                                    how far the build has come
namespace sibila::views {

enum class Subject : char {
  kRecord = 'r',
  kJoined = 'j',
  kMember = 'm',
  kPartial = 'p',
  kBranch = 'b',
  kBuild = 'B'
};

/// What says how a row has been published outlives the row by this much, in seconds. The next refresh then
/// gets a higher version, even from a clock that is behind.
inline constexpr Seconds kLedgerMargin = 3600;

/// When what says so may expire. A version may be ahead of the clocks, and they must pass it first.
Seconds ledger_expiry(Seconds lasts_until, Timestamp version);

Bytes subject_of(Subject subject, BytesView clustering);
Bytes joined_subject(std::size_t source, BytesView clustering);

struct LedgerKey {
  BytesView partition;
  Bytes subject;
  Bytes entry;
};

model::RowWrite& put_in_ledger(Changes& changes, const KeptView& view, const LedgerKey& key,
                               Timestamp version, Seconds expires_at,
                               std::optional<BytesView> value = std::nullopt);
void erase_in_ledger(Changes& changes, const KeptView& view, const LedgerKey& key, Timestamp version);

/// The rows of one subject, from that entry on and before another.
model::Read read_of_subject(const KeptView& view, BytesView partition, BytesView subject,
                            BytesView first = {}, std::optional<BytesView> end = std::nullopt);
/// The rows of the subjects in [first, end).
model::Read read_of_subjects(const KeptView& view, BytesView partition, BytesView first, BytesView end);

inline BytesView subject_in(const model::RowView& row) {
  return row.key_values[1];
}
inline BytesView entry_in(const model::RowView& row) {
  return row.key_values[2];
}
/// For a clustering key of the ledger.
Result<Bytes> subject_in(const KeptView& view, BytesView clustering_key);

void append_row_key(Bytes& out, const RowKey& key);
Result<RowKey> decode_row_key(BytesView encoded);

}  // namespace sibila::views

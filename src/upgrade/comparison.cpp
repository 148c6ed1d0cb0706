#include "upgrade/comparison.h"

namespace sibila::upgrade {

Result<> TableComparison::start() {
  TRY(rows_.open(store::kFirstKey, store::kLastKey));
  return deletions_.open(store::kFirstKey, store::kLastKey);
}

Result<> TableComparison::add_row(const store::Key& key, const store::Record& record) {
  if (!rows_.is_valid() || rows_.key() != key) return differs("keys");
  store::encode_record(record, expected_);
  store::encode_record(*TRY(rows_.record()), found_);
  if (found_ != expected_) return differs("rows");
  return rows_.next();
}

// The new store may have split a deletion, or joined it to an equal neighbour.
Result<> TableComparison::add_deletion(const store::Fragment& fragment) {
  store::Position expected_start = fragment.start;
  store::Fragment found;
  while (expected_start.key() < fragment.end_key()) {
    if (!TRY(deletions_.deletions().next_fragment(reached_.key(), found)) ||
        std::max(found.start.key(), reached_.key()) != expected_start.key() ||
        found.deletion != fragment.deletion)
      return differs("deletions");
    reached_ = std::min(found.end_key(), fragment.end_key());
    expected_start = reached_;
  }
  return {};
}

Result<> TableComparison::finish() {
  if (rows_.is_valid()) return differs("keys");
  store::Fragment extra;
  if (TRY(deletions_.deletions().next_fragment(reached_.key(), extra))) return differs("deletions");
  return {};
}

Failure TableComparison::differs(std::string_view what) const {
  return fail(ErrorCode::kIo, "The copy of table {}.{} has other {} than the original", table_.keyspace,
              table_.name, what);
}

}  // namespace sibila::upgrade

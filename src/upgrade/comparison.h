#pragma once

#include "store/merge/cursor.h"
#include "upgrade/old_table.h"

namespace sibila::upgrade {

/// Fails unless a table of the new store holds just what it is given.
class TableComparison final : public TableSink {
 public:
  /// Both must outlive it.
  TableComparison(store::Snapshot& snapshot, const schema::Table& table)
      : table_(table), rows_(snapshot, table.generation), deletions_(snapshot, table.generation) {}

  Result<> start();
  Result<> add_row(const store::Key& key, const store::Record& record) override;
  Result<> add_deletion(const store::Fragment& fragment) override;
  Result<> finish();

 private:
  Failure differs(std::string_view what) const;

  const schema::Table& table_;
  store::Cursor rows_;
  store::Cursor deletions_;
  /// The deletions before this have been compared.
  store::Position reached_;
  Bytes expected_;
  Bytes found_;
};

}  // namespace sibila::upgrade

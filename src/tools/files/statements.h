#pragma once

#include <optional>
#include <vector>

#include "tools/files/encoder.h"

namespace sibila::tools::files {

/// A row, ready to be sent. It can be bound again, and is then the same write.
struct RowWrite {
  const Prepared* statement = nullptr;
  Bytes values;
  /// Up to the last value of the partition key. Writes that agree that far are of one partition.
  std::size_t partition_size = 0;

  BytesView partition() const { return BytesView(values).substr(0, partition_size); }
};

/// The statements that write some columns of a table. Each row has a later write time than the one before, so
/// the last with a key wins in whatever order they arrive.
class Statements {
 public:
  static Result<Statements> prepare(Session& session, const Table& table, std::vector<std::size_t> columns);

  /// The write points into this object.
  Result<RowWrite> write_of(std::vector<Setting>& settings);

 private:
  struct Form {
    Prepared prepared;
    /// In the order of the markers.
    std::vector<std::size_t> columns;
  };

  explicit Statements(const Table& table) : table_(&table) {}

  Result<Form> prepare_form(Session& session, std::vector<std::size_t> columns) const;
  Result<const Form*> choose_form(const std::vector<Setting>& settings) const;
  Result<> count_statics_once(const Form& form, std::vector<Setting>& settings);

  const Table* table_;
  std::optional<Form> whole_;
  /// For a partition that has static values and no rows.
  std::optional<Form> statics_;
  Bytes last_statics_;
};

}  // namespace sibila::tools::files

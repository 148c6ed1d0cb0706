#pragma once

#include <span>

#include "tools/bench/workload.h"

namespace sibila::tools {

/// The numbers of all writes to one partition, rising. There is at least one.
using PartitionHistory = std::span<const std::uint64_t>;

/// A table other than the readings. Its writes are numbered, and the number decides a write's partition, its
/// values and its write time. So the order in which writes arrive does not matter, one may be repeated, and a
/// read has one right answer.
struct TableModel {
  std::string_view name;
  /// As Workload::make_table() takes it.
  std::string_view definition;
  /// In both, {} is the table.
  std::string_view write_cql;
  std::string_view read_cql;

  /// `partitions` is --stations. The result is less than that, or else at most `write`.
  std::uint64_t (*partition_of)(std::uint64_t write, std::uint64_t partitions);
  Statement (*bind_write)(const Prepared& cql, std::uint64_t partition, std::uint64_t write);
  /// Reads what that write has touched.
  Statement (*bind_read)(const Prepared& cql, std::uint64_t partition, std::uint64_t write);
  bool (*is_right)(const Rows& reply, std::uint64_t write, PartitionHistory history);
};

extern const TableModel kChatModel;
extern const TableModel kProfilesModel;
extern const TableModel kCartsModel;
extern const TableModel kBlobsModel;

std::unique_ptr<Workload> make_table_write(Session& session, const Dataset& data, const TableModel& model);
std::unique_ptr<Workload> make_table_read(Session& session, const Dataset& data, const TableModel& model);

/// A thousand writes a second, at uneven steps.
std::chrono::sys_time<std::chrono::microseconds> time_of_write(std::uint64_t write);

}  // namespace sibila::tools

#pragma once

#include <span>

#include "tools/doctor/doctor.h"

namespace sibila::tools::doctor {

struct TableName {
  std::string keyspace;
  std::string name;

  std::string to_cql() const;
};

/// Reads the table, and adds its largest partitions and their findings.
Result<> measure_partitions(Session& session, const TableName& table, Report& report);

/// Adds what every node has counted of those tables. Cassandra counts nothing.
void collect_usage(Session& session, const ConnectToNode& connect, std::span<const TableName> tables,
                   Report& report);

}  // namespace sibila::tools::doctor

#pragma once

#include <span>

#include "tools/doctor/doctor.h"

namespace sibila::tools::doctor {

struct TableName {
  std::string keyspace;
  std::string name;
  bool is_view = false;

  std::string to_cql() const;
};

/// Reads the table, and adds its largest partitions and their findings.
Result<> measure_partitions(Session& session, const TableName& table, Report& report);

/// Has Sibila compare the view with its query, and adds a finding if they differ. Cassandra cannot.
Result<> verify_view(Session& session, const TableName& view, Report& report);

/// Adds what every node has counted of those tables. Cassandra counts nothing.
void collect_usage(Session& session, const ConnectToNode& connect, std::span<const TableName> tables,
                   Report& report);

}  // namespace sibila::tools::doctor

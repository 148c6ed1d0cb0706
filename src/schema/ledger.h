#pragma once

#include "schema/table.h"

/// Each view has a ledger: a table that no statement can reach. views/ledger.h says what it holds.
///
///     (partition blob, subject blob, entry blob, value blob, due bigint, PRIMARY KEY (partition, subject,
///     entry))
namespace sibila::schema {

inline constexpr ColumnId kLedgerValue = 3;
inline constexpr ColumnId kLedgerDue = 4;

std::string ledger_name(std::string_view view);
Table make_ledger(const std::string& keyspace, const std::string& view, Bytes id, Generation generation);

}  // namespace sibila::schema

#pragma once

#include "query/plan.h"

namespace sibila::query {

/// Takes the values that its SELECT would, and answers with what that would touch. It reads no data.
Result<PlanPtr> plan_explain(const cql::Explain& statement, const Planning& planning);

/// Such as `station = 'a' AND day = '2026-11-15'`.
std::string describe_partition(const schema::Table& table, BytesView key);

}  // namespace sibila::query

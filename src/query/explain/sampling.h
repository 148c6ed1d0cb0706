#pragma once

#include "query/planner.h"
#include "query/write/batch.h"

/// For the few requests that are sampled, these make `done` report to the environment's StatementLog. Only
/// reads and writes of users' tables are, and only the names in them are kept.
namespace sibila::query {

/// The statement without its values; empty if it neither reads nor writes rows. Its plan must have a table.
std::string shape_of(const Planned& planned);

void sample_statement(const Planned& planned, const Environment& environment,
                      Completion<protocol::Reply>& done);
void sample_batch(std::span<const BatchEntry> entries, const Environment& environment,
                  Completion<protocol::Reply>& done);

}  // namespace sibila::query

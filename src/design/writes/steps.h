#pragma once

#include "design/model/plan.h"
#include "design/model/table.h"

// The steps that procedures are made of.
namespace sibila::design {

using Steps = std::vector<Step>;

Step let_step(std::string row, std::vector<NamedTerm> values);
Step serial_read(std::string row, const SourceTable& source, Reading reading);
Step conditional_step(const Table& table, Statement statement, Term when, Steps otherwise);
Step restart_step(Term when = all_of({}));
Step fail_step(Term when, std::string sqlstate, std::string message);
Step no_change_step(Term when = all_of({}));

/// Leaves out the steps that never happen.
void append(Steps& steps, Steps more);

/// The columns of `row` that the steps use, in the order of `source`.
Names columns_used(const Steps& steps, const std::string& row, const SourceTable& source);

/// Whether the steps, or any inside them, read rows of `source`.
bool reads_from(const Steps& steps, const SourceTable& source);

}  // namespace sibila::design

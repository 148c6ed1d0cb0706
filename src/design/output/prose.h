#pragma once

#include "design/design.h"

// What the CQL's comments, the JSON and the page all say. A list of Names is a list of lines.
namespace sibila::design {

struct Answer {
  std::string_view question;
  std::string answer;
};

std::vector<Answer> five_answers(const Served& served);

/// Each table, followed by its directory.
std::vector<const Table*> all_tables(const Design& design);

/// Why a table that serves none of the user's queries is there. Empty for the others.
std::string purpose_of(const Design& design, const Table& table);

/// CREATE TABLE, or CREATE MATERIALIZED VIEW.
std::string create_table(const Table& table);

/// `sibila check` judges a partition by its key alone, and the designer by its volumes. Where the first would
/// warn, this is the comment that tells it so, or that a view is meant for Sibila alone. It is otherwise
/// empty.
std::string answer_to_checker(const Design& design, const Table& table);

/// One line of comment. No text of the user's can end it, or drive a terminal.
std::string cql_comment(std::string_view line);

Names describe_reading(const Reading& reading);
Names describe_steps(const std::vector<Step>& steps);

/// The most statements that some steps run, leaving out their loops.
struct Cost {
  std::size_t reads = 0;
  std::size_t writes = 0;
};
Cost cost_of(const std::vector<Step>& steps);
/// With the loops: "1 read and 2 writes, and for each row of views 1 write".
std::string describe_cost(const std::vector<Step>& steps);

/// What holds for every plan.
Names write_plan_preface(const Design& design);

Names procedures_preface(const Design& design);

/// Empty if there are none.
std::string describe_passed_over(const Design& design);

}  // namespace sibila::design

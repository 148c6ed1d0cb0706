#pragma once

#include <map>
#include <memory>

#include "design/sql/directives.h"

namespace sibila::design {

/// What it takes to bind any statement to the model. A reading ends in one of three ways: it is bound; it
/// stops at SQL that it cannot plan, which is a finding; or it meets a mistake, such as a column that does
/// not exist, which is an error.
class StatementReader {
 public:
  /// `lack` is what the statement goes without if it is not handled.
  StatementReader(Model& model, const SqlStatement& statement, std::string_view lack = "")
      : model_(model), statement_(statement), lack_(lack) {}

  const SqlStatement& statement() const { return statement_; }
  /// Why the reading has stopped, if it has.
  const std::optional<Finding>& stop() const { return stop_; }

  /// A value that mentions no column. One that SQL computes becomes a parameter with that name.
  Term read_given(Node value, const std::string& type, const std::string& name_if_computed);

  /// Whether CQL has the value, if it is a constant.
  Result<> check_finite(Node where, const Term& value);
  /// Whether CQL's values of the column are equal, or also in order, as SQL's are.
  Result<> check_comparable(Node where, const SourceColumn& column, bool needs_order);

  /// These stop the reading.
  Failure unhandled(Node where, const std::string& what, Names choices = {});
  Failure unplanned(Node where, std::string reason, Names choices);
  Failure refuse(Node where, std::string reason, Names choices);
  Failure stop_with(Finding finding);

 protected:
  /// What a copy of the reader, which reads a subquery, has in common with it.
  struct Whole {
    Names computed;
    /// By their offsets, so that a value which is read twice is one parameter.
    std::map<std::size_t, std::string> computed_names;
    const SourceTable* incomplete_table = nullptr;
  };

  /// From `-- name:`, if there is one. `names` has those of the statements so far, and gets it.
  Result<> read_name(const std::vector<Directive>& directives, Names& names);
  Result<const SourceTable*> read_table(Node relation);
  /// A parameter that the application must work out.
  Term computed(const std::string& name, const std::string& type);

  /// Whether the statement is bound. If it has stopped, that is now among the findings.
  Result<bool> conclude(const Result<>& outcome);
  /// Says which parameters the application must work out, once the statement has its name.
  void note_computed();

  Model& model_;
  const SqlStatement& statement_;
  std::string name_;
  std::optional<Finding> stop_;
  std::shared_ptr<Whole> whole_ = std::make_shared<Whole>();

 private:
  std::string_view lack_;
};

}  // namespace sibila::design

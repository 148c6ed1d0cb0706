#pragma once

#include "query/plan.h"
#include "query/where/where.h"
#include "query/write/bound_write.h"

namespace sibila::query {

/// An INSERT, an UPDATE or a DELETE.
class WritePlan final : public Plan {
 public:
  using Ptr = std::shared_ptr<const WritePlan>;

  static Result<Ptr> make(const cql::Insert& statement, const Planning& planning);
  static Result<Ptr> make(const cql::Update& statement, const Planning& planning);
  static Result<Ptr> make(const cql::Delete& statement, const Planning& planning);

  void run(const Request& request, Completion<protocol::Reply> done) const override;

  Result<BoundWrite> with_values(const Scope& scope, Scratch& scratch) const;

  bool is_conditional() const {
    return expectation_ != BoundWrite::Expectation::kNone || !conditions_.empty();
  }
  bool has_timestamp() const { return timestamp_.has_value(); }
  /// For a write under a condition: its own, or another of its batch.
  Result<> check_names_one_row() const;

 private:
  Result<Binder> begin(Verb verb, const cql::Write& statement, const Planning& planning);
  Result<> bind_insert(const cql::Insert& statement, Binder& binder);
  Result<> bind_json(Binder& binder);
  Result<> bind_where(std::span<const cql::Relation> relations, Binder& binder);
  bool touches(schema::ColumnKind kind) const;
  /// For INSERT JSON: a value for each of the table's columns.
  Result<std::vector<protocol::BoundValue>> json_values(const Scope& scope, Scratch& scratch) const;
  Result<> fill(BoundWrite& write, const Scope& scope, Scratch& scratch) const;

  Verb verb_ = Verb::kInsert;
  Where where_;
  bool only_statics_ = false;
  std::vector<Operation> operations_;
  std::vector<Condition> conditions_;
  BoundWrite::Expectation expectation_ = BoundWrite::Expectation::kNone;
  std::optional<Expression> timestamp_;
  std::optional<Expression> ttl_;
  /// With it, `where_` and `operations_` take their values from the document, a marker to a column.
  std::optional<Expression> json_;
  bool default_unset_ = false;
};

Result<std::optional<Expression>> bind_timestamp(const cql::Using& options, Binder& binder);
/// Nothing if it is absent or unset.
Result<std::optional<Timestamp>> timestamp_value(const std::optional<Expression>& timestamp,
                                                 const Scope& scope);

}  // namespace sibila::query

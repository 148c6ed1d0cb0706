#include "query/planner.h"

#include "base/overloaded.h"
#include "query/access/access_plan.h"
#include "query/access/authorize.h"
#include "query/access/change_roles.h"
#include "query/ddl/ddl.h"
#include "query/describe/describe.h"
#include "query/explain/advice.h"
#include "query/explain/explain.h"
#include "query/write/batch.h"

namespace sibila::query {
namespace {

/// USE, DESCRIBE and changes of schema, which have nothing to work out ahead of their run.
class DirectPlan final : public Plan {
 public:
  DirectPlan(std::shared_ptr<const cql::Parsed> parsed, std::string_view keyspace,
             const SchemaListener& listener)
      : parsed_(std::move(parsed)), keyspace_(keyspace), listener_(listener) {}

  void run(const Request& request, Completion<protocol::Reply> done) const override {
    if (const auto* use = std::get_if<cql::Use>(&parsed_->statement)) return done(run_use(*use, request));
    if (const auto* asked = std::get_if<cql::Describe>(&parsed_->statement))
      return done(run_describe(*asked, request));
    change_schema(request.environment, request.client.identity, std::move(done));
  }

 private:
  static Result<protocol::Reply> run_use(const cql::Use& use, const Request& request) {
    if (!request.environment.backend.schema()->keyspaces.contains(use.keyspace)) {
      return invalid("Keyspace '{}' does not exist", use.keyspace);
    }
    return protocol::Reply{protocol::KeyspaceSet{use.keyspace}};
  }

  Result<protocol::Reply> run_describe(const cql::Describe& asked, const Request& request) const {
    const Environment& environment = request.environment;
    return protocol::Reply{TRY(describe::run(asked, *environment.backend.schema(), keyspace_, request.options,
                                             environment.topology()))};
  }

  void change_schema(const Environment& environment, const Identity& author,
                     Completion<protocol::Reply> done) const {
    const auto self = std::static_pointer_cast<const DirectPlan>(shared_from_this());
    const auto reply = std::make_shared<protocol::Reply>();
    auto edit = [self, reply, author,
                 &environment](const schema::Schema& schema) -> Result<std::optional<schema::Schema>> {
      // Again, for a revoke may have gone before it in the log.
      TRY(access::authorize(self->parsed_->statement, self->keyspace_, author, schema));
      ddl::Outcome outcome = TRY(ddl::apply(self->parsed_->statement, schema, self->keyspace_, environment));
      if (outcome.schema && outcome.change) access::follow_change(*outcome.schema, *outcome.change, author);
      *reply = {.warnings = std::move(outcome.warnings)};
      if (outcome.change) reply->result = *std::move(outcome.change);
      return std::move(outcome.schema);
    };
    environment.backend.change_schema(
        std::move(edit), [self, reply, answer = std::move(done)](Result<> outcome) mutable {
          if (!outcome) return answer(Failure(std::move(outcome).error()));
          const auto* change = std::get_if<protocol::SchemaChange>(&reply->result);
          if (change != nullptr && self->listener_) self->listener_(*change);
          answer(std::move(*reply));
        });
  }

  std::shared_ptr<const cql::Parsed> parsed_;
  std::string keyspace_;
  const SchemaListener& listener_;
};

}  // namespace

Result<PlannedPtr> plan_statement(std::shared_ptr<const cql::Parsed> parsed, std::string_view keyspace,
                                  const schema::Schema& schema, const Environment& environment,
                                  const SchemaListener& listener) {
  constexpr std::size_t kMaxMarkers = 65535;
  if (parsed->markers.size() > kMaxMarkers) {
    return invalid("Too many markers(?). {} markers exceed the allowed maximum of {}", parsed->markers.size(),
                   kMaxMarkers);
  }
  Markers markers(*parsed);
  const Planning planning{environment, schema, keyspace, markers};
  using Made = Result<PlanPtr>;
  PlanPtr plan = TRY(std::visit(
      Overloaded{
          [&](const cql::Select& select) -> Made { return plan_select(select, planning); },
          [&](const cql::Explain& explain) -> Made { return plan_explain(explain, planning); },
          [&](const std::derived_from<cql::Write> auto& write) -> Made {
            return TRY(WritePlan::make(write, planning));
          },
          [&](const cql::Batch& batch) -> Made { return plan_batch(batch, planning); },
          [&](const cql::AccessStatement&) -> Made { return access::plan(parsed, keyspace); },
          [](const cql::Unsupported& lacking) -> Made {
            return invalid("Sibila does not support {}", lacking.feature);
          },
          [&](const auto&) -> Made { return std::make_shared<const DirectPlan>(parsed, keyspace, listener); },
      },
      parsed->statement));
  for (const protocol::ColumnSpec& marker : markers.specs) {
    if (!marker.type) return invalid("A bind marker stands where no value is taken");
  }
  return std::make_shared<const Planned>(std::move(parsed), std::string(keyspace), std::move(markers.specs),
                                         std::move(plan));
}

}  // namespace sibila::query

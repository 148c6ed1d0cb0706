#include "query/access/access_plan.h"

#include "query/access/authorize.h"
#include "query/access/change_roles.h"
#include "query/access/list.h"
#include "query/access/password.h"

namespace sibila::query::access {
namespace {

class AccessPlan final : public Plan {
 public:
  AccessPlan(std::shared_ptr<const cql::Parsed> parsed, std::string_view keyspace)
      : parsed_(std::move(parsed)), keyspace_(keyspace) {}

  void run(const Request& request, Completion<protocol::Reply> done) const override {
    model::Backend& backend = request.environment.backend;
    const Identity& identity = request.client.identity;
    if (is_listing()) return done(run_listing(identity, *backend.schema()));
    if (statement().password() == nullptr) return change(backend, identity, {}, std::move(done));
    request.environment.hasher->submit(
        [self = shared(), &backend, identity, answer = std::move(done)](Result<> admitted) mutable {
          Result<std::string> hash =
              admitted ? hash_password(*self->statement().password()) : Failure(std::move(admitted).error());
          if (!hash) return answer(Failure(std::move(hash).error()));
          self->change(backend, identity, *std::move(hash), std::move(answer));
        });
  }

 private:
  const cql::AccessStatement& statement() const { return std::get<cql::AccessStatement>(parsed_->statement); }
  std::shared_ptr<const AccessPlan> shared() const {
    return std::static_pointer_cast<const AccessPlan>(shared_from_this());
  }

  bool is_listing() const {
    const auto& action = statement().action;
    return std::holds_alternative<cql::ListRoles>(action) || std::holds_alternative<cql::ListUsers>(action) ||
           std::holds_alternative<cql::ListPermissions>(action);
  }

  Result<protocol::Reply> run_listing(const Identity& identity, const schema::Schema& schema) const {
    const Caller caller = TRY(Caller::of(identity, schema));
    if (const auto* roles = std::get_if<cql::ListRoles>(&statement().action)) return list(*roles, caller);
    if (const auto* permissions = std::get_if<cql::ListPermissions>(&statement().action))
      return list(*permissions, caller, keyspace_);
    return list_users(caller);
  }

  void change(model::Backend& backend, const Identity& identity, std::string password_hash,
              Completion<protocol::Reply> done) const {
    const auto reply = std::make_shared<protocol::Reply>();
    auto edit = [self = shared(), reply, identity, hash = std::move(password_hash)](
                    const schema::Schema& schema) -> Result<std::optional<schema::Schema>> {
      // Again, for a revoke may have gone before it in the log.
      TRY(authorize(self->parsed_->statement, self->keyspace_, identity, schema));
      const Caller caller = TRY(Caller::of(identity, schema));
      RoleOutcome outcome = TRY(change_roles(self->statement(), hash, caller, self->keyspace_));
      reply->warnings = std::move(outcome.warnings);
      return std::move(outcome.schema);
    };
    backend.change_schema(std::move(edit), [reply, answer = std::move(done)](Result<> outcome) mutable {
      if (!outcome) return answer(Failure(std::move(outcome).error()));
      answer(std::move(*reply));
    });
  }

  std::shared_ptr<const cql::Parsed> parsed_;
  std::string keyspace_;
};

}  // namespace

PlanPtr plan(std::shared_ptr<const cql::Parsed> parsed, std::string_view current_keyspace) {
  return std::make_shared<const AccessPlan>(std::move(parsed), current_keyspace);
}

}  // namespace sibila::query::access

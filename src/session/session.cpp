#include "sibila/session.h"

#include "base/wait.h"
#include "session/dispatcher.h"

namespace sibila {
namespace {

using session::Access;
using session::Dispatcher;

Result<> check_may_block() {
  if (Dispatcher::is_in_callback()) return invalid("A callback may not wait for a statement: use submit()");
  return {};
}

Result<Rows> to_rows(Result<protocol::Reply> reply) {
  if (!reply) return Failure(std::move(reply).error());
  return Access::make_rows(*std::move(reply));
}

Result<protocol::Reply> run_and_wait(Dispatcher& dispatcher, Statement statement, bool prepares) {
  TRY(check_may_block());
  return wait_for<protocol::Reply>([&](Completion<protocol::Reply> done) {
    dispatcher.start_awaited(dispatcher.make_job(std::move(statement), prepares, std::move(done)));
  });
}

}  // namespace

Session session::Access::make_session(std::unique_ptr<Dispatcher> dispatcher) {
  return Session(std::move(dispatcher));
}

Session::Session(std::unique_ptr<Dispatcher> dispatcher) : dispatcher_(std::move(dispatcher)) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Result<Prepared> Session::prepare(std::string_view cql, StatementOptions options) {
  auto preparation = std::make_shared<session::Preparation>(std::string(cql), keyspace());
  protocol::Reply reply =
      TRY(run_and_wait(*dispatcher_, {preparation->text, {.timeout = options.timeout}}, true));
  auto* described = std::get_if<protocol::Prepared>(&reply.result);
  if (described == nullptr) return fail(ErrorCode::kProtocol, "The server did not prepare the statement");
  preparation->is_query = !described->columns->specs.empty();
  preparation->described.store(std::make_shared<const protocol::Prepared>(std::move(*described)));
  return Access::make_prepared(std::move(preparation), std::move(options));
}

Result<Rows> Session::execute(Statement statement) {
  return to_rows(run_and_wait(*dispatcher_, std::move(statement), false));
}

std::vector<Result<Rows>> Session::execute_all(std::vector<Statement> statements) {
  using Results = std::vector<Result<Rows>>;
  if (const Result<> allowed = check_may_block(); !allowed)
    return Results(statements.size(), Failure(allowed.error()));
  return *wait_for<Results>(
      [&](Completion<Results> done) { submit_all(std::move(statements), std::move(done)); });
}

void Session::submit(Statement statement, Callback done) {
  Dispatcher::JobPtr job = dispatcher_->make_job(
      std::move(statement), false, [callback = std::move(done)](Result<protocol::Reply> reply) mutable {
        callback(to_rows(std::move(reply)));
      });
  dispatcher_->submit({&job, 1});
}

void Session::submit_all(std::vector<Statement> statements, GroupCallback done) {
  if (statements.empty()) return done({});
  struct Group {
    std::vector<Result<Rows>> results;
    std::atomic<std::size_t> left;
    GroupCallback done;
  };
  const auto group = std::make_shared<Group>(std::vector<Result<Rows>>(statements.size()), statements.size(),
                                             std::move(done));
  std::vector<Dispatcher::JobPtr> jobs;
  jobs.reserve(statements.size());
  for (Statement& statement : statements) {
    jobs.push_back(dispatcher_->make_job(std::move(statement), false,
                                         [group, index = jobs.size()](Result<protocol::Reply> reply) {
                                           group->results[index] = to_rows(std::move(reply));
                                           if (--group->left == 0) group->done(std::move(group->results));
                                         }));
  }
  dispatcher_->submit(jobs);
}

Result<> Session::drain() {
  TRY(check_may_block());
  dispatcher_->drain();
  return {};
}

std::string Session::keyspace() const {
  return dispatcher_->keyspace();
}

}  // namespace sibila

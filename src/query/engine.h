#pragma once

#include <functional>
#include <memory>

#include "base/result.h"
#include "protocol/messages.h"
#include "query/environment.h"

namespace sibila::query {

/// Runs CQL against a Backend. Safe to share between threads.
///
/// A request and its client are needed only during the call. USE answers KeyspaceSet, which the caller
/// keeps in its Client. With `is_traced`, the reply names a trace. Rows always carry their columns: whether
/// to send those is the caller's choice.
class Engine {
 public:
  using SchemaListener = std::function<void(const protocol::SchemaChange&)>;

  explicit Engine(Environment environment);
  /// Requires that every request has completed.
  ~Engine();

  /// `listener` hears of each change before its reply, on any thread. Set it before the first request.
  void on_schema_change(SchemaListener listener);

  void run(const Client& client, const protocol::Query& query, bool is_traced,
           Completion<protocol::Reply> done);
  void run(const Client& client, const protocol::Prepare& prepare, bool is_traced,
           Completion<protocol::Reply> done);
  /// Fails with kUnprepared if the statement is unknown, or its table has changed shape.
  void run(const Client& client, const protocol::Execute& execute, bool is_traced,
           Completion<protocol::Reply> done);
  void run(const Client& client, const protocol::Batch& batch, bool is_traced,
           Completion<protocol::Reply> done);

 private:
  class Runner;
  std::unique_ptr<Runner> runner_;
};

}  // namespace sibila::query

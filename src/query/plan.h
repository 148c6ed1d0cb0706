#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cql/statement.h"
#include "protocol/messages.h"
#include "query/environment.h"
#include "query/expression/binder.h"

namespace sibila::query {

/// One execution of a statement. It lasts only for the call that takes it.
struct Request {
  const Environment& environment;
  const Client& client;
  const protocol::QueryOptions& options;
  std::span<const protocol::BoundValue> values;  ///< One for each marker.

  Scope scope() const {
    return {.values = values,
            .context = {environment.clock, environment.random},
            .now = options.now ? *options.now : environment.clock.now_seconds()};
  }
};

/// What a statement is planned against.
struct Planning {
  const Environment& environment;
  const schema::Schema& schema;
  std::string_view keyspace;
  Markers& markers;

  functions::Context context() const { return {environment.clock, environment.random}; }
};

/// A statement that is bound to its tables and ready to run, any number of times and on any threads.
class Plan : public std::enable_shared_from_this<Plan> {
 public:
  virtual ~Plan() = default;

  virtual void run(const Request& request, Completion<protocol::Reply> done) const = 0;

  /// The versions that it was planned for.
  std::vector<schema::TablePtr> tables;
  /// Null unless every result has the same columns.
  protocol::ColumnsPtr columns;
  std::vector<std::uint16_t> partition_key_markers;
  /// Whether it reads a range of tokens.
  bool is_scan = false;
};
using PlanPtr = std::shared_ptr<const Plan>;

}  // namespace sibila::query

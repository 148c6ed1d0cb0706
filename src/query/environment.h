#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "base/budget.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "base/random.h"
#include "model/backend.h"
#include "query/access/identity.h"
#include "query/write/batch_limits.h"
#include "ring/token.h"

namespace sibila::query {

namespace access {
class Hasher;
}

/// Who sends a request.
struct Client {
  std::string keyspace;  ///< From USE; empty before it.
  int protocol_version = 5;
  Bytes address;  ///< An inet value; empty in-process.
  Identity identity;
};

/// What statements need to know of the cluster.
struct Topology {
  std::string cluster_name;
  std::map<std::string, int> nodes_by_data_centre;
  /// For the token that ends each range: the replicas of that keyspace, as ADDRESS:PORT.
  std::function<std::map<ring::Token, std::vector<std::string>>(std::string_view keyspace)> owners;
};

struct Trace {
  struct Event {
    std::string activity;
    std::chrono::microseconds elapsed;
  };

  Bytes id;  ///< A timeuuid.
  Bytes client_address;
  std::string request;
  std::map<std::string, std::string> parameters;
  Timestamp started_at = 0;
  std::chrono::microseconds duration{};
  std::vector<Event> events;
};

/// Keeps finished traces for system_traces. Safe to share between threads.
class TraceLog {
 public:
  virtual ~TraceLog() = default;

  virtual void record(Trace trace) = 0;
};

/// Keeps the cost of a sample of the statements. Safe to share between threads.
class StatementLog {
 public:
  struct Sample {
    std::string shape;  ///< The statement without its values.
    /// How it finds its rows: "key", "index", "filter" within known partitions, or "scan".
    std::string_view access;
    int weight = 1;  ///< How many requests it stands for.
    std::chrono::microseconds duration{};
    std::int64_t rows = 0;
  };

  virtual ~StatementLog() = default;

  virtual void record(Sample sample) = 0;
};

class Meter;

/// All that lies below the statements. What it refers to must outlive the engine.
struct Environment {
  model::Backend& backend;
  Clock& clock;
  Random& random;
  TraceLog& traces;
  std::function<Topology()> topology;
  StatementLog* statements = nullptr;  ///< Without one, nothing is sampled.
  Meter* meter = nullptr;
  Budget* budget = nullptr;
  MemoryPlan memory;
  BatchLimits batch_limits;
  /// Whether a keyspace may name data centres that there are not, and more copies than nodes, unremarked.
  bool takes_any_replication = false;
  access::Hasher* hasher = nullptr;  ///< The engine puts its own here.
};

}  // namespace sibila::query

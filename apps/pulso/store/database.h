#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"

namespace pulso {

using sibila::ErrorCode;
using sibila::fail;
using sibila::invalid;
using sibila::Result;

}  // namespace pulso

namespace pulso::store {

struct DatabaseSettings {
  std::string target = "pulso-data";
  std::string keyspace = "clima";
  std::string replication = "1";
  sibila::Options options;
};

/// Every statement that Pulso runs once it has started. Each names one partition, but for the list of
/// stations.
struct Statements {
  sibila::Prepared node, setting, claim_setting;
  sibila::Prepared all_stations, station, add_station, edit_station, set_station_key;
  sibila::Prepared newest_key, newest_readings, readings_between, insert_reading;
  sibila::Prepared count, increment_count;
  sibila::Prepared summary, newest_summary, summaries_between, put_summary;
};

struct Database {
  sibila::Session session;
  Statements statements;
  std::string keyspace;
  /// Sibila's name and version. Empty on any other server.
  std::string engine;
  /// It is in this process, so nothing else writes to it.
  bool is_embedded = false;

  static Result<Database> open(const DatabaseSettings& settings);
};

/// One request's use of the database. Statements are queued, and then run side by side in one round trip.
class Work {
 public:
  explicit Work(Database& database) : database_(database) {}

  using Query = sibila::Prepared Statements::*;

  template <typename... Values>
  void add(Query query, Values&&... values) {
    queued_.push_back(use(query).bind(std::forward<Values>(values)...));
  }
  void add_all(Query query, std::span<const sibila::Value> values) {
    queued_.push_back(use(query).bind_all(values));
  }

  /// A result for each queued statement, in order. Any failure is kUnavailable: none is the caller's fault.
  Result<std::vector<sibila::Rows>> run();

  template <typename... Values>
  Result<sibila::Rows> run_one(Query query, Values&&... values) {
    add(query, std::forward<Values>(values)...);
    return std::move(TRY(run()).back());
  }

  /// The text of each statement that was used, once, in order of first use.
  std::vector<std::string> cql() const;
  double milliseconds() const { return spent_.count(); }

 private:
  const sibila::Prepared& use(Query query);

  Database& database_;
  std::vector<sibila::Statement> queued_;
  std::vector<Query> used_;
  std::chrono::duration<double, std::milli> spent_{};
};

/// The setting's value, which is `proposed` if this call was the first to give it one.
Result<std::string> claim_setting(Work& work, const std::string& name, const std::string& proposed);

}  // namespace pulso::store

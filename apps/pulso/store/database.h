#pragma once

#include <array>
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
  /// As ensure_keyspace() takes it.
  std::string replication;
  sibila::Options options;
};

/// Every statement that Pulso runs once it has started. Each names one partition, but for the list of
/// stations.
struct Statements {
  sibila::Prepared node, setting, claim_setting, replace_setting;
  sibila::Prepared all_stations, station, add_station, edit_station, set_station_key, alias, claim_alias;
  sibila::Prepared newest_key, newest_readings, readings_of_day, readings_between, stored_readings;
  sibila::Prepared insert_reading, put_stored_reading, delete_reading, delete_readings;
  sibila::Prepared count, increment_count;
  sibila::Prepared summary, oldest_summary, newest_summaries, summaries_between, put_summary, delete_summary;
  sibila::Prepared prior_summary, put_prior_summary, delete_prior_summary;
  sibila::Prepared levels_of_day, put_levels, delete_levels;
  sibila::Prepared imports, one_import, put_import, delete_import;
};

struct Database {
  sibila::Session session;
  Statements statements;
  std::string keyspace;
  /// Sibila's name and version. Empty on any other server.
  std::string engine;
  /// It is in this process, so nothing else writes to it.
  bool is_embedded = false;
  /// What whoever runs Pulso should know of the keyspace's copies, if anything.
  std::string notice;

  static Result<Database> open(const DatabaseSettings& settings);
};

/// One request's use of the database. Statements are queued, and then run side by side in one round trip.
class Work {
 public:
  explicit Work(Database& database) : database_(database) {}

  using Query = sibila::Prepared Statements::*;

  /// What was done with one statement.
  struct Use {
    Query query;
    std::vector<sibila::Value> first_values;
    std::size_t runs = 0;
    std::size_t rows = 0;
  };

  template <typename... Given>
  void add(Query query, Given&&... values) {
    add_all(query,
            std::array<sibila::Value, sizeof...(Given)>{sibila::Value(std::forward<Given>(values))...});
  }
  void add_all(Query query, std::span<const sibila::Value> values);

  /// A list that begins with `first`, to be completed and given to add_all(). Each call reuses its memory.
  template <typename... Given>
  std::vector<sibila::Value>& start_values(const Given&... first) {
    values_.clear();
    (values_.emplace_back(first), ...);
    return values_;
  }

  /// A result for each queued statement, in order. Any failure is kUnavailable: none is the caller's fault.
  Result<std::vector<sibila::Rows>> run();

  template <typename... Given>
  Result<sibila::Rows> run_one(Query query, Given&&... values) {
    add(query, std::forward<Given>(values)...);
    return std::move(TRY(run()).back());
  }

  /// In order of first use.
  std::span<const Use> uses() const { return uses_; }
  const std::string& cql(const Use& use) const { return (database_.statements.*use.query).cql(); }
  double milliseconds() const { return spent_.count(); }

 private:
  Database& database_;
  std::vector<sibila::Statement> queued_;
  /// For each queued statement, its place among the uses.
  std::vector<std::size_t> queued_uses_;
  std::vector<Use> uses_;
  std::vector<sibila::Value> values_;
  std::chrono::duration<double, std::milli> spent_{};
};

/// The setting's value, which is `proposed` if this call was the first to give it one.
Result<std::string> claim_setting(Work& work, const std::string& name, const std::string& proposed);
Result<> replace_setting(Work& work, const std::string& name, const std::string& value);

}  // namespace pulso::store

#pragma once

#include "simulation/checks.h"

namespace sibila::simulation {

/// Every view equals its query once the faults have ended. It has a view of each kind on a few rows, so that
/// writers meet: with equal write times, keys that go and return, cells that expire, deleted ranges, and
/// parents that change under their children. Some of the views are made, and one is dropped, during the
/// faults.
class ViewCheck {
 public:
  /// The first table of all its views.
  static constexpr const char* kTable = "items";

  /// Makes its tables, in the keyspace `ks`.
  explicit ViewCheck(Trial& trial);

  /// Now and then, makes a request.
  void step();
  /// Once the faults have ended and the replicas agree. False if the views do not catch up.
  bool await_views();
  void judge();

 private:
  std::string write_of_item();
  std::string write_of_owner();
  std::string using_clause(bool may_expire);
  void change_views();
  void plant_fault();
  bool has_caught_up() const;
  void compare(const std::string& view, Table wanted);

  Trial& trial_;
  World& world_ = trial_.world;
  std::int64_t last_time_ = 0;
};

}  // namespace sibila::simulation

#pragma once

#include "simulation/checks.h"

namespace sibila::simulation {

/// Reads the change stream of a table of `ks`, through any node, and keeps a copy of the table from it.
class Follower {
 public:
  Follower(World& world, std::string table) : world_(world), table_(std::move(table)) {}

  /// Asks for one page. It sometimes stops inside that, and goes on from the last event that it took.
  void read_page(Machine& at);
  /// Reads on until it has caught up with every member. False if it cannot.
  bool catch_up();
  bool is_reading() const { return is_reading_; }
  const std::string& table() const { return table_; }

  std::string position;
  /// Every change so far, merged.
  replica::Patch copy;
  /// All that it has been given, in order.
  std::vector<cluster::ChangeEvent> events;
  /// The last that was no passing trouble.
  std::optional<Error> refusal;

 private:
  void take(const Result<cluster::ChangePage>& page);

  World& world_;
  const std::string table_;
  bool is_reading_ = false;
  bool has_caught_up_ = false;
};

/// In half of the trials, follows one table while the faults go on. Once all has healed, the copy equals the
/// table.
///
/// A later write may hide one that the stream has missed. So a third of those trials follow a table of its
/// own, and look for every acknowledged write among the events too.
class ChangeCheck {
 public:
  /// It turns cdc on, so no request may have been made yet.
  ChangeCheck(Trial& trial, const Checks& checks);

  /// Call it often. Now and then it reads a page.
  void step();
  void judge();

 private:
  struct Write : Call {
    Consistency level = Consistency::kOne;
  };

  void write();
  void compare_copy();
  bool may_have_left_table(const schema::Table& table, BytesView change) const;
  void look_for_writes();

  Trial& trial_;
  Follower follower_;
  std::string first_placement_;
  Duration next_read_{};
  /// Of its own table. Each one's write time is its number, from 1.
  std::deque<Write> writes_;
};

}  // namespace sibila::simulation

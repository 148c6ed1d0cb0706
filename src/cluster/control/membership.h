#pragma once

#include "cluster/control/claims.h"
#include "cluster/control/log.h"

namespace sibila::cluster {

/// How nodes find, found, join and leave a cluster.
class Membership {
 public:
  Membership(Context& context, Log& log, Claims& claims);

  /// Ends once this node is in a cluster's state, or fails with the reason why it never can be.
  Async<> enter_cluster();

  Async<> decommission(bool is_forced);
  /// Of a dead member. `is_forced` removes every member that is down, without a majority.
  Async<> remove(std::string name, bool is_forced);

  /// Called before a node that served alone becomes a cluster.
  std::function<void()> on_founding;

 private:
  Async<wire::Hello> greet();
  Async<wire::Entry> let_in(wire::Join join);
  Async<> found();
  /// The seeds, with each name that stands for several nodes replaced by their endpoints.
  Async<std::vector<std::string>> list_seeds();
  /// False if it has to be tried again.
  Async<bool> ask_seeds();
  Async<bool> join_through(std::string seed);
  Member describe_self() const;
  void say_once(const std::string& reason);

  Context& context_;
  Log& log_;
  Claims& claims_;
  KeyedMutex founding_;
  /// The latest list_seeds(). Seeds compare these, since one name may give each of them other addresses.
  std::vector<std::string> seeds_;
  std::string last_said_;
  bool has_listened_ = false;
};

}  // namespace sibila::cluster

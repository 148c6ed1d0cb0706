#pragma once

#include "cluster/context.h"

namespace sibila::cluster {

/// Erases the rows and the Paxos acceptors of ranges that this node does not hold. What is left from an
/// earlier spell as a range's replica has missed deletions since, so it must go before the range comes back.
///
/// An erasure cannot be called off, and must never meet a write to its range. It does not, because:
///  - A range comes back only through the step ERASE, which the cluster leaves only once this node has done
///    its part. If the node is to gain a range, that part waits for the erasure that is under way.
///  - A node that restarts does its part again, and the cluster may move on meanwhile. But then it finds
///    nothing in the ranges that it is to gain, and starts no erasure.
class Cleanup {
 public:
  explicit Cleanup(Context& context) : context_(context) {}

  /// For the step ERASE: only the ranges that this node is to gain, so that the move waits for no others.
  Async<> erase_incoming_ranges(ViewPtr view);
  /// For when the cluster is idle: all that it does not hold.
  Async<> erase_others_ranges(ViewPtr view);
  /// No erasure runs while what this gives lives. It is for rows that are stored past the writer, which an
  /// erasure would not wait for otherwise.
  Async<std::shared_ptr<void>> hold_off() { return turns_.enter(context_.runtime, ""); }

 private:
  /// By keyspace. None is empty.
  using Ranges = std::map<std::string, std::vector<model::TokenRange>>;

  /// Those that it does not hold; with `target`, only those that it holds there.
  Ranges unheld_ranges(const View& view, const Layout* target) const;
  /// Fails if the view's step ends first.
  Async<> erase(ViewPtr view, Ranges ranges);
  Async<bool> has_rows_in(const schema::Table& table, const std::vector<model::TokenRange>& ranges);

  Context& context_;
  bool may_be_uncommitted_ = false;
  KeyedMutex turns_;
};

}  // namespace sibila::cluster

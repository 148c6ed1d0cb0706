#pragma once

#include "model/mutation_copy.h"
#include "views/plans.h"
#include "views/receipts.h"

namespace sibila::views {

/// One loop's writes to tables that have views. Each is made, then its rows are refreshed, and then it is
/// answered, so that its client finds it in the views. A refresh that fails is left to the notes, and the
/// write still succeeds.
class FollowedWrites {
 public:
  using Merge = std::function<void(replica::Patch, Completion<>)>;

  FollowedWrites(Tables& tables, PlanCache& plans, Receipts& receipts)
      : tables_(tables), plans_(plans), receipts_(receipts) {}

  Async<> write(model::MutationsCopy mutations, model::WriteOptions options, Completion<> done);
  Async<> update(model::Update& update, Completion<> done);
  /// For a restore. `merge` stores the patch on every replica.
  Async<> restore(replica::Patch patch, Merge merge);

 private:
  /// How a write's level stands to the quorum that a refresh reads.
  enum class Reach {
    kQuorum,
    /// It is lower, and a quorum is as near. The refresh waits for one anyway.
    kRaisable,
    /// A quorum may be in another data centre, or the client asked for no replica at all.
    kLower,
  };

  Reach reach_of(Consistency level, const schema::Table& table) const;
  Async<> write_at(model::Mutations mutations, model::WriteOptions options);
  /// `is_on_quorum` says that the writes are, so that the replicas may be spared their notes. It may answer
  /// before it ends, if there is much to do.
  Async<> follow(BytesView encoded, bool is_on_quorum, Completion<>& done);
  Async<> follow_partition(const Plans& plans, const schema::Table& table, BytesView partition,
                           bool is_on_quorum, std::function<void()> on_large);
  Async<> restore_members(const KeptView& view, replica::Patch patch, Merge merge);

  Tables& tables_;
  PlanCache& plans_;
  Receipts& receipts_;
  /// The writes that have been answered, and whose rows it is still refreshing.
  std::size_t in_background_ = 0;
};

}  // namespace sibila::views

#pragma once

#include "cluster/heal/progress.h"
#include "cluster/heal/step_calls.h"

namespace sibila::cluster {

/// Serves COMPARE and MEND.
void serve_comparisons(Context& context);

/// Compares some of a table with other replicas, a chunk at a time, and moves only what differs.
///
///     this node                                     another replica
///     reads a chunk of 4,096 entries
///                  ---- their digest ---------->    reads the same keys
///                  <--- "not the same" ---------
///                  ---- the hash of each ------>    reads them again
///                  <--- what this node lacks,
///                       and which that one does
///     stores those, and sends each replica what it lacks
///
/// So where the replicas agree, each reads the chunk once. What is written is not yet synced.
class Comparison {
 public:
  enum class Role {
    kTaker,    ///< It only takes what it lacks.
    kStandIn,  ///< Every replica gets what any has.
    kPrimary,  ///< Likewise, and if that succeeds the caller will say REPAIRED.
  };

  Comparison(StepCalls& calls, Role role, std::vector<Bytes> others, Pace& pace)
      : calls_(calls), role_(role), others_(std::move(others)), pace_(pace) {}

  /// Of the writes with that time or a later one; without a time, of all that is not past the horizons. A
  /// replica that fails is left out from then on, and the rest are served before this fails too.
  Async<> run(model::TokenRange tokens, std::optional<Timestamp> since);

 private:
  class Entries;

  /// Of the chunk that starts the scope, whose end it brings to where all replicas have come.
  Async<> compare_chunk(wire::Scope& scope);
  /// Leaves `own` with what that replica had too. `equal` are those that have all of it.
  Async<> exchange(Bytes other, wire::Scope& scope, Entries& own, std::vector<Bytes> equal);
  Async<> mend(Bytes replica, Bytes patch);
  void leave_out(const Bytes& replica, const Error& cause);

  StepCalls& calls_;
  const Role role_;
  std::vector<Bytes> others_;
  Pace& pace_;
  const std::uint64_t seed_ = calls_.context.random.next();
  Result<> outcome_;
};

}  // namespace sibila::cluster

#pragma once

#include "views/builder.h"
#include "views/followed_write.h"
#include "views/inline_keeper.h"
#include "views/sweeper.h"
#include "views/verify.h"

namespace sibila::views {

/// Keeps every view equal to its query. It stands between the statements and the backend, and passes on
/// untouched whatever concerns no view. docs/views-design.md says how its parts fit together.
class Keeper final : public model::Backend {
 public:
  /// A call that comes from one of `loops` is followed there, and any other on the first, which also sweeps
  /// and builds. Stop their tasks and then destroy the replica, before this is destroyed.
  Keeper(Foundation foundation, std::span<cluster::Scheduler* const> loops);
  ~Keeper() override;

  /// Once the backend takes calls.
  void start();

  schema::SchemaPtr schema() const override { return foundation_.backend.schema(); }
  void change_schema(model::SchemaEdit edit, Completion<> done) override;
  void read(const model::Read& read, model::RowSink& sink, Completion<> done) override;
  void write(model::Mutations mutations, model::WriteOptions options, Completion<> done) override;
  void update(model::Update& update, Completion<> done) override;

  /// For rows of one table, from a backup. It completes once the views have them too.
  void restore(replica::Patch patch, FollowedWrites::Merge merge, Completion<> done);
  /// One step of comparing a view with its query. See verify.h.
  void verify(schema::Generation view, Bytes position, Completion<Verified> done);
  /// From any thread.
  void take(cluster::wire::Receipts receipts);

  PlansPtr plans() { return plans_.of(schema()); }
  const Progress& progress() const { return progress_; }

 private:
  struct Loop {
    Loop(Keeper& keeper, cluster::Scheduler& scheduler);

    Tables tables;
    Receipts receipts;
    FollowedWrites writes;
  };

  /// Runs what `make` gives for the caller's loop, or else for the first.
  template <typename T = void, typename Make>
  void spawn(Make make, std::type_identity_t<Completion<T>> done = nullptr);
  void send(std::vector<cluster::Receipt> receipts);

  const Foundation foundation_;
  PlanCache plans_;
  Progress progress_;
  InlineKeeper inline_{plans_, foundation_.clock};
  std::deque<Loop> loops_;
  std::optional<Sweeper> sweeper_;
  std::optional<Builder> builder_;
};

}  // namespace sibila::views

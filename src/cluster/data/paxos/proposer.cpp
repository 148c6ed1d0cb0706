#include "cluster/data/paxos/proposer.h"

#include "cluster/data/paxos/acceptor.h"
#include "cluster/data/reads.h"
#include "replica/encoding.h"

namespace sibila::cluster {
namespace {

/// Prepare, read, propose and commit.
constexpr int kPhasesInTry = 4;
constexpr Duration kShortestPhase = 250us;
constexpr Duration kLongestPause = 1s;

/// The ballot of that node's last write in the history that ends in `decision`, or 0.
std::int64_t last_write_by(const wire::Decision& decision, const Bytes& node) {
  const auto found = std::ranges::find(decision.last_writes(), node, &wire::LastWrite::proposer);
  return found != decision.last_writes().end() ? found->ballot() : 0;
}

void set_last_write(wire::Decision& decision, const Bytes& node, std::int64_t ballot) {
  auto& writes = *decision.mutable_last_writes();
  const auto found = std::ranges::find(writes, node, &wire::LastWrite::proposer);
  wire::LastWrite& write = found != writes.end() ? *found : *writes.Add();
  write.set_proposer(node);
  write.set_ballot(ballot);
}

}  // namespace

/// One conditional write through all of its tries; or, without an update, a round that writes nothing.
///
/// A proposal that a rival interrupts may still be chosen, since the rival must finish what it finds. So each
/// try first learns the fate of the earlier ones, which it always can:
///
/// 1. A decision is made from the one before it, and carries on its list of each node's last write.
/// 2. A node runs one attempt at a time on a partition, whichever loops they are on. So nothing replaces its
///    entry while this one runs.
/// 3. Hence one of this attempt's proposals has been chosen if, and only if, the latest decision lists it.
/// 4. If none has, none ever will be once a quorum accepts this try's higher ballot. That is why a try
///    proposes even when it has nothing to write, and answers only after that.
class Proposer::Attempt {
 public:
  Attempt(Proposer& owner, schema::TablePtr table, Bytes partition_key, Consistency serial,
          model::Update* update)
      : owner_(owner),
        context_(owner.context_),
        table_(std::move(table)),
        partition_key_(std::move(partition_key)),
        serial_(serial),
        update_(update) {}

  Async<> run() {
    co_await look_at_ring();
    co_await quorum_.check_available(context_.liveness);
    if (update_ != nullptr && update_->consistency != Consistency::kAny)
      co_await quorum_at(update_->consistency).check_available(context_.liveness);
    // Not by the partition's prefix, which a TRUNCATE changes.
    std::shared_ptr<void> turn = co_await context_.common.paxos_mutex_of(replica::token_in(prefix_))
                                     .enter(context_.runtime, table_->id + partition_key_);
    co_await reach_decision();
    if (chosen_ != nullptr) co_await commit_chosen(std::move(turn));
    co_return {};
  }

 private:
  using Rows = std::vector<std::vector<model::RowCopy>>;

  /// A write that this attempt has proposed, and the rows that it was decided on.
  struct Proposal {
    wire::Decision decision;
    Rows rows;
  };

  /// Why a try ended without a decision of its own.
  enum class Setback {
    kFault,   ///< Replicas failed, or the ring changed.
    kRival,   ///< Another proposer holds a higher ballot.
    kDetour,  ///< It finished another's proposal, or learned how high to bid. Nothing is in its way.
  };

  Failure try_again(Setback why) {
    setback_ = why;
    return fail(kStale, "The try was interrupted");
  }

  Failure unknown() const {
    return quorum_.timeout(ErrorCode::kWriteTimeout, {}, "CAS", cause_, contentions_);
  }

  Quorum quorum_at(Consistency level) const {
    return Quorum::to_write(context_, *view_, table_->keyspace, replica::token_in(prefix_), level);
  }

  /// Fails if the acceptors that knew of this attempt's proposals may be gone. A TRUNCATE retires them.
  /// Repair forgets old ones, though it waits for the attempts of every node that is still a member.
  Result<> look_at_ring() {
    view_ = context_.view;
    const schema::Generation before = table_->generation;
    table_ = TRY(view_->current(*table_));
    prefix_ = replica::partition_prefix(table_->generation, partition_key_);
    quorum_ = quorum_at(serial_);
    if (proposals_.empty()) return {};
    if (table_->generation != before || proposals_.begin()->first < oldest_ballot(*view_)) return unknown();
    return {};
  }

  Async<> reach_decision() {
    for (int tries = 0; context_.runtime.now() < deadline_; ++tries) {
      co_await look_at_ring();
      const Result<> tried = co_await try_once().attempt();
      if (tried || tried.error().code != kStale) co_return tried;
      if (setback_ == Setback::kFault) co_await context_.back_off(2ms, tries, 100ms);
      if (setback_ == Setback::kRival) co_await context_.back_off(room_for_rivals());
    }
    co_return unknown();
  }

  /// Long enough for each likely rival to make a whole try. It does not double at each loss: whoever had lost
  /// most would then sleep longest and be interrupted by every newcomer, until its time was up.
  Duration room_for_rivals() const {
    constexpr int kLeastRoom = 4;
    const int rivals = std::min(contentions_ + 1, std::max(view_->state.members_size(), kLeastRoom));
    return std::min(rivals * kPhasesInTry * std::max(owner_.usual_phase_, kShortestPhase), kLongestPause);
  }

  Async<> try_once() {
    wire::Decision decision = co_await take_over();
    if (const auto own = proposals_.find(last_write_by(decision, context_.self)); own != proposals_.end()) {
      // The update's answer is that of its last decision, and a later try may have decided otherwise.
      co_await update_->decide(own->second.rows, own->first);
      chosen_ = &own->second.decision;
      co_return {};
    }

    Result<Rows> rows = co_await read_rows().attempt();
    if (!rows && rows.error().code != ErrorCode::kInvalid) co_return try_again(Setback::kFault);
    const Result<Bytes> patch = rows ? decide(*rows) : Failure(rows.error());
    decision.set_patch(patch.value_or(Bytes()));
    decision.set_round(view_->state.round().number());
    const bool writes = !decision.patch().empty();
    if (writes) {
      set_last_write(decision, context_.self, number_);
      proposals_[number_] = {decision, *std::move(rows)};
    }
    co_await vote(wire::Ballot::PROPOSE, decision.SerializeAsString());
    if (!patch) co_return Failure(patch.error());
    if (writes) {
      chosen_ = &proposals_.at(number_).decision;
      chosen_at_ = number_;
    }
    co_return {};
  }

  /// A ballot is also its decision's write time, so it follows the clock; or a rival's, if that is ahead.
  std::int64_t next_ballot() {
    owner_.last_ballot_ = std::max({context_.liveness.sane_time(), owner_.last_ballot_ + 1,
                                    view_->state.round().started_at() * kMicrosPerSecond + 1});
    const std::int64_t of_rival = rival_clock_ ? *rival_clock_ + context_.runtime.now().count() : 0;
    return std::max({owner_.last_ballot_, of_rival + 1, number_ + 1});
  }

  /// Prepares, and gives the latest decision once a quorum has applied it.
  Async<wire::Decision> take_over() {
    number_ = next_ballot();
    const Poll<wire::Vote> promises = co_await vote(wire::Ballot::PREPARE, {});
    const wire::Acceptor& latest = std::ranges::max_element(promises.replies, {}, [](const wire::Vote& each) {
                                     return std::pair(each.state().accepted(), each.state().is_committed());
                                   })->state();
    wire::Decision decision = co_await parse<wire::Decision>(latest.value());
    if (!is_owed(decision, *view_, prefix_)) co_return decision;

    Members have_applied;
    for (std::size_t i = 0; i < promises.replies.size(); ++i) {
      const wire::Acceptor& state = promises.replies[i].state();
      if (state.accepted() == latest.accepted() && state.is_committed())
        have_applied.push_back(promises.agreed[i]);
    }
    if (quorum_.is_met_by(have_applied)) co_return decision;
    if (!latest.is_committed()) co_await vote(wire::Ballot::PROPOSE, latest.value());
    if (!(co_await commit(latest.is_committed() ? latest.accepted() : number_, decision, quorum_)).is_met)
      co_return try_again(Setback::kFault);
    // One ballot carries one value.
    if (!latest.is_committed()) co_return try_again(Setback::kDetour);
    co_return decision;
  }

  Async<Rows> read_rows() {
    if (update_ == nullptr) co_return Rows();
    co_return co_await read_for_update(context_, update_->reads, quorum_level(serial_));
  }

  /// The patch to write, which is empty if there is none.
  Result<Bytes> decide(const Rows& rows) {
    if (update_ == nullptr) return Bytes();
    store::Batch patch;
    for (const model::Mutation& mutation : TRY(update_->decide(rows, number_))) {
      patch.begin_partition(table_->generation, partition_key_);
      replica::add_mutation(patch, mutation, view_->state.round().started_at());
      patch.end_partition();
    }
    return std::move(patch.bytes);
  }

  wire::Ballot ballot_for(wire::Ballot::Phase phase, std::int64_t number, Bytes value) const {
    wire::Ballot ballot;
    ballot.set_phase(phase);
    ballot.set_number(number);
    ballot.set_prefix(prefix_);
    ballot.set_value(std::move(value));
    ballot.set_is_of_a_write(update_ != nullptr);
    return ballot;
  }

  Async<Poll<wire::Vote>> vote(wire::Ballot::Phase phase, const Bytes& value) {
    const wire::Ballot ballot = ballot_for(phase, number_, value);
    const Duration began = context_.runtime.now();
    // As for a read: the other acceptors are asked only if one of these fails or is slow.
    Members spares = by_nearness(context_, quorum_.members());
    const Members asked = quorum_.choose(spares);
    erase_if(spares, [&](const Member* member) { return std::ranges::count(asked, member) > 0; });
    auto votes = co_await poll<wire::Vote>(context_, *view_, quorum_, wire::PAXOS, ballot, asked,
                                           std::move(spares), context_.settings.timeouts.write);
    const Duration now = context_.runtime.now();
    if (votes.is_met) {
      owner_.usual_phase_ += (std::min(now - began, kLongestPause / kPhasesInTry) - owner_.usual_phase_) / 8;
      co_return votes;
    }
    cause_ = std::move(votes.error);
    if (votes.refusals.empty()) co_return try_again(Setback::kFault);
    ++contentions_;
    // A first bid may be too low only because the last proposer's clock is ahead of this one.
    const bool was_first_bid = phase == wire::Ballot::PREPARE && !rival_clock_;
    for (const wire::Vote& refusal : votes.refusals)
      rival_clock_ = std::max(rival_clock_, std::optional(refusal.state().promised() - now.count()));
    co_return try_again(was_first_bid ? Setback::kDetour : Setback::kRival);
  }

  /// With the number 0 it only applies the decision.
  Async<Writes::Spread> commit(std::int64_t number, const wire::Decision& decision, const Quorum& quorum) {
    const wire::Ballot ballot = ballot_for(wire::Ballot::COMMIT, number, decision.SerializeAsString());
    const auto write = std::make_shared<const Writes::Spreading>(
        view_, decision.patch(), std::make_shared<const std::uint64_t>(decision.round()), &ballot);
    co_return co_await owner_.writes_.spread(write, table_->generation, quorum);
  }

  /// Takes the chosen write to as many replicas as the client asked for.
  Async<> commit_chosen(std::shared_ptr<void> turn) {
    for (int tries = 0;; ++tries) {
      const Quorum wanted = quorum_at(update_->consistency);
      const Writes::Spread spread = co_await commit(chosen_at_, *chosen_, wanted);
      if (spread.is_met || update_->consistency == Consistency::kAny) co_return {};
      // The fate is known, so the next attempt need not wait for these replicas.
      turn.reset();
      // Few tries, since each leaves hints.
      co_await context_.back_off(kStalePause, tries, kLongestPause);
      if (context_.runtime.now() >= deadline_)
        co_return wanted.timeout(ErrorCode::kWriteTimeout, spread.answered, "SIMPLE", spread.error);
      view_ = context_.view;
      // It took effect before its table was emptied or dropped, or a round of repair has seen to it.
      if (!view_->table(table_->generation) || !is_owed(*chosen_, *view_, prefix_)) co_return {};
    }
  }

  Proposer& owner_;
  Context& context_;
  schema::TablePtr table_;
  const Bytes partition_key_;
  const Consistency serial_;
  model::Update* update_;
  const Duration deadline_ = context_.runtime.now() + context_.settings.timeouts.serial;
  /// So that Settle waits for it.
  const std::shared_ptr<const std::uint64_t> round_ = context_.begin_write();

  // Of the current try.
  ViewPtr view_;
  Bytes prefix_;
  Quorum quorum_;
  std::int64_t number_ = 0;
  Setback setback_ = Setback::kFault;
  /// Why the last vote failed, unless it was for a rival.
  std::optional<Error> cause_;

  /// How many votes it has lost to rivals.
  int contentions_ = 0;
  /// The highest ballot that it has lost to, less the steady time at which it did.
  std::optional<std::int64_t> rival_clock_;
  /// By their ballots.
  std::map<std::int64_t, Proposal> proposals_;
  /// The one of them that was chosen, and at which ballot; 0 if another try finished it.
  const wire::Decision* chosen_ = nullptr;
  std::int64_t chosen_at_ = 0;
};

Async<> Proposer::update(model::Update& update) {
  const model::Read& read = update.reads.front();
  Attempt attempt(*this, read.table, std::get<model::PartitionKeys>(read.partitions).front(),
                  *update.serial_consistency, &update);
  co_return co_await attempt.run().attempt();
}

Async<> Proposer::finish_pending(schema::TablePtr table, Bytes partition_key, Consistency serial) {
  Attempt attempt(*this, std::move(table), std::move(partition_key), serial, nullptr);
  co_return co_await attempt.run().attempt();
}

}  // namespace sibila::cluster

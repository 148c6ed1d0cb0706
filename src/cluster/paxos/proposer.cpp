#include "cluster/paxos/proposer.h"

#include "cluster/coordinator/reads.h"
#include "cluster/paxos/acceptor.h"

namespace sibila::cluster {
namespace {

/// A proposer that was interrupted finds its fate among these, unless more writes than that have passed it.
constexpr int kWritesRemembered = 16;

}  // namespace

/// One conditional write through all of its tries; or, without an update, a round that writes nothing.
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
    const Duration deadline = context_.runtime.now() + context_.settings.timeouts.serial;
    co_await look_at_ring();
    co_await quorum_.check_available(context_.liveness);
    if (update_ != nullptr && update_->consistency != Consistency::kAny)
      co_await quorum_at(update_->consistency).check_available(context_.liveness);
    const auto turn = co_await owner_.turns_.enter(prefix_);
    for (int tries = 0; context_.runtime.now() < deadline; ++tries) {
      co_await look_at_ring();
      const Result<> tried = co_await try_once().attempt();
      if (tried || tried.error().code != kStale) co_return tried;
      co_await context_.back_off(2ms, tries, 100ms);
    }
    co_return unknown();
  }

 private:
  static Failure try_again() { return fail(kStale, "Another proposer came first"); }
  Failure unknown() const { return quorum_.timeout(ErrorCode::kWriteTimeout, {}, "CAS", cause_); }
  Quorum quorum_at(Consistency level) const {
    return Quorum::to_write(context_, *view_, table_->keyspace, replica::token_in(prefix_), level);
  }

  Result<> look_at_ring() {
    view_ = context_.view;
    const schema::Generation before = table_->generation;
    table_ = TRY(view_->current(*table_));
    prefix_ = replica::partition_prefix(table_->generation, partition_key_);
    quorum_ = quorum_at(serial_);
    if (own_ && table_->generation != before) return unknown();
    return {};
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
    auto votes = co_await poll<wire::Vote>(context_, *view_, quorum_, wire::PAXOS, ballot,
                                           context_.liveness.up_among(quorum_.members()), {},
                                           context_.settings.timeouts.write);
    for (const wire::Vote& refusal : votes.refusals)
      highest_seen_ = std::max(highest_seen_, refusal.state().promised());
    if (votes.is_met) co_return votes;
    cause_ = std::move(votes.error);
    co_return try_again();
  }

  /// With the number 0 it only applies the decision.
  Async<Writes::Spread> commit(std::int64_t number, const wire::Decision& decision, const Quorum& quorum) {
    const wire::Ballot ballot = ballot_for(wire::Ballot::COMMIT, number, decision.SerializeAsString());
    const auto send = [&](const Member& to, BytesView /*patch*/, Completion<wire::Nothing> done) {
      context_.messenger.send({*view_, to, context_.settings.timeouts.write}, wire::PAXOS, ballot,
                              std::move(done));
    };
    co_return co_await owner_.writes_.spread(
        view_, view_->write_replicas(table_->keyspace, replica::token_in(prefix_)), quorum,
        {decision.patch(), std::make_shared<const std::uint64_t>(decision.round())}, send);
  }

  /// Prepares, and gives the latest decision once a quorum has applied it.
  Async<wire::Decision> take_over() {
    // A ballot is also its decision's write time.
    owner_.last_ballot_ = std::max({context_.liveness.sane_time(), owner_.last_ballot_ + 1,
                                    view_->state.round().started_at() * kMicrosPerSecond + 1});
    number_ = std::max(owner_.last_ballot_, highest_seen_ + 1);
    const Poll<wire::Vote> promises = co_await vote(wire::Ballot::PREPARE, {});
    const wire::Acceptor& latest = std::ranges::max_element(promises.replies, {}, [](const wire::Vote& each) {
                                     return std::pair(each.state().accepted(), each.state().is_committed());
                                   })->state();
    wire::Decision decision = co_await parse<wire::Decision>(latest.value());
    if (!is_owed(decision, *view_)) co_return decision;

    Members have_applied;
    for (std::size_t i = 0; i < promises.replies.size(); ++i) {
      const wire::Acceptor& state = promises.replies[i].state();
      if (state.accepted() == latest.accepted() && state.is_committed())
        have_applied.push_back(promises.agreed[i]);
    }
    if (quorum_.is_met_by(have_applied)) co_return decision;
    if (!latest.is_committed()) co_await vote(wire::Ballot::PROPOSE, latest.value());
    if (!(co_await commit(latest.is_committed() ? latest.accepted() : number_, decision, quorum_)).is_met)
      co_return try_again();
    // One ballot carries one value.
    if (!latest.is_committed()) co_return try_again();
    co_return decision;
  }

  Async<> try_once() {
    wire::Decision decision = co_await take_over();
    if (own_ && std::ranges::count(decision.recent(), id_) > 0) {
      if (!last_decision_wrote_) co_return unknown();
      // Which of its tries was chosen is known only if that is the latest decision; a quorum has it anyway.
      const bool is_latest = *decision.recent().rbegin() == id_ && is_owed(decision, *view_);
      if (is_latest) co_return co_await finish(0, decision).attempt();
      const Quorum wanted = quorum_at(update_->consistency);
      if (update_->consistency == Consistency::kAll || update_->consistency == Consistency::kThree ||
          update_->consistency == Consistency::kEachQuorum)
        co_return wanted.timeout(ErrorCode::kWriteTimeout, {}, "SIMPLE");
      co_return {};
    }
    if (own_ && (decision.writes() + 1 < *own_ || decision.writes() >= *own_ + kWritesRemembered))
      co_return unknown();

    decision.set_patch(co_await decide());
    decision.set_round(*round_);
    last_decision_wrote_ = !decision.patch().empty();
    if (last_decision_wrote_) {
      decision.set_writes(decision.writes() + 1);
      if (decision.recent_size() >= kWritesRemembered)
        decision.mutable_recent()->erase(decision.recent().begin());
      decision.add_recent(id_);
      own_ = own_.value_or(decision.writes());
    }
    // Even with nothing to write, so that an older proposal which a minority holds can never be chosen after
    // this.
    co_await vote(wire::Ballot::PROPOSE, decision.SerializeAsString());
    if (last_decision_wrote_) co_await finish(number_, decision);
    co_return {};
  }

  Async<Bytes> decide() {
    if (update_ == nullptr) co_return Bytes();
    const auto rows = co_await read_for_update(context_, update_->reads, quorum_level(serial_)).attempt();
    if (!rows) co_return rows.error().code == ErrorCode::kInvalid ? Failure(rows.error()) : try_again();
    const Result<std::vector<model::Mutation>> mutations = update_->decide(*rows, number_);
    if (!mutations) co_return own_ ? unknown() : Failure(mutations.error());
    Bytes patch;
    for (const model::Mutation& mutation : *mutations)
      replica::append_partition(patch, prefix_,
                                co_await replica::to_patch(mutation, view_->state.round().started_at()));
    co_return patch;
  }

  Async<> finish(std::int64_t number, const wire::Decision& decision) {
    const Quorum wanted = quorum_at(update_->consistency);
    const Writes::Spread spread = co_await commit(number, decision, wanted);
    if (spread.is_met || update_->consistency == Consistency::kAny) co_return {};
    co_return spread.is_stale()
        ? try_again()
        : wanted.timeout(ErrorCode::kWriteTimeout, spread.answered, "SIMPLE", spread.error);
  }

  Proposer& owner_;
  Context& context_;
  schema::TablePtr table_;
  const Bytes partition_key_;
  const Consistency serial_;
  model::Update* update_;
  const std::uint64_t id_ = context_.random.next();
  const std::shared_ptr<const std::uint64_t> round_ = context_.begin_write();

  // Of the current try.
  ViewPtr view_;
  Bytes prefix_;
  Quorum quorum_;
  std::int64_t number_ = 0;

  std::int64_t highest_seen_ = 0;
  /// Why the last vote failed, unless it was for a rival.
  std::optional<Error> cause_;
  /// Once it has proposed a write: which of the partition's writes the first such would have been.
  std::optional<std::uint64_t> own_;
  bool last_decision_wrote_ = false;
};

Async<> Proposer::update(model::Update& update) {
  const model::Read& read = update.reads.front();
  Attempt attempt(*this, read.table, std::get<model::PartitionKeys>(read.partitions).front(),
                  *update.serial_consistency, &update);
  co_return co_await attempt.run().attempt();
}

Async<> Proposer::settle(schema::TablePtr table, Bytes partition_key, Consistency serial) {
  Attempt attempt(*this, std::move(table), std::move(partition_key), serial, nullptr);
  co_return co_await attempt.run().attempt();
}

}  // namespace sibila::cluster

#include "cluster/control/log.h"

#include "cluster/control/transitions.h"
#include "schema/change.h"

namespace sibila::cluster {
namespace {

constexpr store::TableId kStateTable = table_of(replica::Section::kCluster);
constexpr store::TableId kVoteTable = table_of(replica::Section::kVote);

constexpr Duration kAnnouncementTimeout = 1s;
constexpr int kProposalsRemembered = 64;
constexpr std::uint64_t kForcedLeap = 1'000'000;

}  // namespace

Log::Log(Context& context) : context_(context) {
  using Guard = Messenger::Guard;
  Messenger& messenger = context.messenger;
  messenger.serve<wire::Nothing>(wire::SNAPSHOT, Guard::kMember,
                                 [this](const wire::Nothing&) { return give_snapshot(); });
  messenger.serve<wire::Ballot>(
      wire::VOTE, Guard::kCaughtUp,
      [this](wire::Ballot ballot, std::uint64_t epoch) { return vote(std::move(ballot), epoch); });
  messenger.serve<wire::Entry>(wire::LEARN, Guard::kCaughtUp,
                               [this](wire::Entry entry) { return learn(std::move(entry)); });
  messenger.catch_up = [this](const wire::Envelope& envelope) {
    Address from(envelope.from_endpoint());
    from.id = envelope.from();
    return catch_up(std::move(from), envelope.epoch());
  };
}

Result<ViewPtr> Log::load(store::Snapshot& snapshot) {
  const std::optional<Bytes> last_vote = TRY(store::get_entry(snapshot, kVoteTable, {}));
  if (last_vote) acceptor_ = TRY(parse<wire::Acceptor>(*last_vote));
  const std::optional<Bytes> state = TRY(store::get_entry(snapshot, kStateTable, {}));
  if (!state) return nullptr;
  return std::make_shared<const View>(TRY(parse<wire::State>(*state)), context_.replica.schema());
}

Async<> Log::propose(Change change, bool awaits_all) {
  const Duration deadline = context_.runtime.now() + context_.settings.timeouts.schema;
  const auto turn = co_await turns_.enter(context_.runtime, "propose");
  const std::uint64_t id = context_.random.next();
  for (int tries = 0;; ++tries) {
    const ViewPtr view = context_.view;
    if (std::ranges::count(view->state.proposals(), id) > 0) co_return {};
    Result<> available = Quorum::majority_of(view->voters()).check_available(context_.liveness);
    if (!available && tries == 0) {
      // CREATE ... IF NOT EXISTS of what exists needs nobody's consent.
      Draft draft{*view, view->state};
      if (!co_await change(draft)) co_return {};
      available.error().message =
          "A change of schema or of members needs a majority of the nodes. " + available.error().message;
      co_return available;
    }
    Result<std::optional<wire::Entry>> chosen = co_await decide(*view, change, id).attempt();
    if (chosen && !*chosen) co_return {};
    if (chosen) {
      co_await announce(*view, **chosen, awaits_all);
      if (std::ranges::count((*chosen)->state().proposals(), id) > 0) co_return {};
      continue;
    }
    if (chosen.error().code != kStale) co_return Failure(chosen.error());
    if (context_.runtime.now() > deadline) {
      co_return fail(ErrorCode::kServer,
                     "A majority of the nodes did not agree in time. The change may still be made");
    }
    co_await context_.back_off(4ms, tries, 200ms);
  }
}

Async<std::optional<wire::Entry>> Log::decide(const View& view, const Change& change, std::uint64_t id) {
  const Quorum majority = Quorum::majority_of(view.voters());
  wire::Ballot ballot;
  ballot.set_number(highest_ballot_ = std::max(highest_ballot_, acceptor_.promised()) + 1);
  for (const auto phase : {wire::Ballot::PREPARE, wire::Ballot::PROPOSE}) {
    ballot.set_phase(phase);
    const auto votes = co_await poll<wire::Vote>(context_, view, majority, wire::VOTE, ballot,
                                                 context_.liveness.up_among(view.voters()));
    for (const wire::Vote& refusal : votes.refusals)
      highest_ballot_ = std::max(highest_ballot_, refusal.state().promised());
    if (!votes.is_met) co_return fail(kStale, "No majority");
    if (phase == wire::Ballot::PROPOSE) break;
    const wire::Acceptor& latest = std::ranges::max_element(votes.replies, {}, [](const wire::Vote& each) {
                                     return each.state().accepted();
                                   })->state();
    ballot.set_value(latest.value());
    if (latest.accepted() != 0) continue;
    const std::optional<wire::Entry> own = co_await make_entry(view, change, id, view.epoch() + 1);
    if (!own) co_return std::nullopt;
    ballot.set_value(own->SerializeAsString());
  }
  co_return co_await parse<wire::Entry>(ballot.value());
}

Result<std::optional<wire::Entry>> Log::make_entry(const View& view, const Change& change, std::uint64_t id,
                                                   std::uint64_t epoch) {
  Draft draft{view, view.state};
  draft.state.set_epoch(epoch);
  if (!TRY(change(draft))) return std::nullopt;
  wire::Entry entry;
  if (draft.schema) {
    draft.schema->version = context_.random.uuid();
    entry.set_schema_change(schema::encode_change(*view.schema, *draft.schema));
    follow_schema(draft.state, view, *draft.schema);
  }
  auto& proposals = *draft.state.mutable_proposals();
  if (proposals.size() >= kProposalsRemembered) proposals.erase(proposals.begin());
  proposals.Add(id);
  *entry.mutable_state() = std::move(draft.state);
  return entry;
}

Async<wire::Vote> Log::vote(wire::Ballot ballot, std::uint64_t epoch) {
  if (epoch != context_.view->epoch()) co_return fail(kStale, "That entry has been chosen");
  if (acceptor_.epoch() != epoch) acceptor_.Clear();
  acceptor_.set_epoch(epoch);
  wire::Vote answer = vote_on(ballot, acceptor_);
  // An earlier vote must not be stored over a later one.
  co_await context_.local.write_first(
      [stored = acceptor_.SerializeAsString()](replica::Edit& edit) -> Result<> {
        edit.batch.put(kVoteTable, {}, stored);
        return {};
      },
      Durability::kSynced);
  co_return answer;
}

Async<> Log::announce(const View& view, const wire::Entry& entry, bool awaits_all) {
  std::vector<Async<wire::Nothing>> awaited;
  for (const Member* member : context_.liveness.up_among(view.active())) {
    if (member->id() == context_.self) continue;
    Address to(view, *member);
    to.timeout = kAnnouncementTimeout;
    Async<wire::Nothing> call = context_.messenger.call(std::move(to), wire::LEARN, entry);
    awaits_all ? awaited.push_back(std::move(call)) : context_.runtime.spawn(std::move(call));
  }
  awaited.push_back(learn(entry));
  co_await (co_await results_of(context_.runtime, std::move(awaited))).back();
  co_return {};
}

Async<wire::Nothing> Log::learn(wire::Entry entry) {
  co_await install(std::move(entry));
  co_return wire::Nothing();
}

Async<> Log::force(Change change) {
  const ViewPtr view = context_.view;
  std::optional<wire::Entry> forced =
      co_await make_entry(*view, change, context_.random.next(), view->epoch() + kForcedLeap);
  if (!forced) co_return {};
  wire::Entry entry = snapshot();
  *entry.mutable_state() = forced->state();
  co_return co_await install(std::move(entry)).attempt();
}

Async<> Log::found(Member self) {
  // The schema changes that were made alone and are still under way belong to the first entry.
  co_await context_.await_earlier(Durability::kSynced);
  wire::Entry entry;
  *entry.mutable_state() = first_state(context_.random.uuid(), context_.settings.cluster_name,
                                       std::move(self), *context_.replica.schema());
  entry.mutable_state()->set_feature_level(context_.settings.highest_feature_level);
  entry.mutable_state()->mutable_round()->set_started_at(context_.clock.now_seconds());
  co_return co_await install(std::move(entry)).attempt();
}

Async<> Log::install(wire::Entry entry) {
  const auto turn = co_await turns_.enter(context_.runtime, "install");
  const std::uint64_t epoch = context_.view ? context_.view->epoch() : 0;
  if (entry.state().epoch() <= epoch || (!entry.is_snapshot() && entry.state().epoch() != epoch + 1))
    co_return {};
  co_await check(entry.state());
  replica::Replica& replica = context_.replica;
  std::optional<schema::Schema> schema;
  if (entry.has_schema_change() && (epoch == 0 || entry.state().schema_epoch() > epoch)) {
    schema = entry.is_snapshot() ? replica.base_schema() : *replica.schema();
    co_await schema::apply_change(*schema, entry.schema_change());
  }
  // The turn lasts until the state is stored, so states are stored in order.
  const auto job = [&](replica::Edit& edit) {
    edit.batch.put(kStateTable, {}, entry.state().SerializeAsString());
    return schema ? replica.set_schema(edit, *schema) : Result<>();
  };
  if (schema) {
    co_await context_.local.write_alone(job, Durability::kSynced);
  } else {
    co_await context_.local.write(job, Durability::kSynced);
  }
  on_view(std::make_shared<const View>(std::move(*entry.mutable_state()), replica.schema()));
  co_return {};
}

wire::Entry Log::snapshot() const {
  wire::Entry entry;
  *entry.mutable_state() = context_.view->state;
  entry.set_schema_change(schema::encode_change(context_.replica.base_schema(), *context_.view->schema));
  entry.set_is_snapshot(true);
  return entry;
}

Async<wire::Entry> Log::give_snapshot() {
  co_return snapshot();
}

Async<> Log::catch_up(Address from, std::uint64_t epoch) {
  // The entry is often on its way to the disk already.
  co_await turns_.enter(context_.runtime, "install");
  const auto turn = co_await turns_.enter(context_.runtime, "catch up from " + from.id);
  if (context_.view->epoch() >= epoch) co_return {};
  Result<wire::Entry> entry =
      co_await context_.messenger.call<wire::Entry>(std::move(from), wire::SNAPSHOT, wire::Nothing())
          .attempt();
  if (entry) co_await install(*std::move(entry));
  if (context_.view->epoch() < epoch) co_return fail(kStale, "This node could not catch up");
  co_return {};
}

}  // namespace sibila::cluster

#include "cluster/data/paxos/acceptor.h"

#include "cluster/data/paxos/acceptor_store.h"
#include "cluster/quorum.h"

namespace sibila::cluster {
namespace {

using replica::Edit;

/// What ballots before `oldest` have left counts as absent, and they are refused.
Result<AcceptorStore> lock_acceptor(Edit& edit, BytesView prefix, Timestamp oldest) {
  AcceptorStore acceptor = TRY(AcceptorStore::lock(edit, prefix));
  const std::int64_t promised = std::max(acceptor.state.promised(), oldest);
  if (acceptor.state.accepted() < oldest) acceptor.state.Clear();
  acceptor.state.set_promised(promised);
  return acceptor;
}

void merge_acceptor(wire::Acceptor& state, const wire::Acceptor& other) {
  const std::int64_t promised = std::max({state.promised(), other.promised(), other.accepted()});
  if (std::pair(other.accepted(), other.is_committed()) > std::pair(state.accepted(), state.is_committed()))
    state = other;
  state.set_promised(promised);
}

Async<wire::Vote> take_ballot(Context& context, const wire::Ballot& ballot) {
  if (ballot.is_of_a_write()) co_await context.replica.check_room();
  const bool commits = ballot.phase() == wire::Ballot::COMMIT;
  wire::Decision decision;
  co_await (commits ? parse_into(decision, ballot.value()) : context.common.cordon.check(ballot.prefix()));
  wire::Vote vote;
  const Arrival arrival(context, decision.patch());
  // A commit's rows and its acceptor are one batch, so an acceptor that says "committed" has the rows.
  // The job holds the acceptor's lock until that batch is visible, so votes on other loops see both or
  // neither.
  const auto job = [&, oldest = oldest_ballot(*context.view)](Edit& edit) -> Result<> {
    arrival.begin(edit);
    AcceptorStore acceptor = TRY(lock_acceptor(edit, ballot.prefix(), oldest));
    if (commits) {
      TRY(context.replica.apply_encoded(edit, decision.patch()));
      wire::Acceptor chosen;
      chosen.set_accepted(ballot.number());
      chosen.set_value(ballot.value());
      chosen.set_is_committed(true);
      if (ballot.number() != 0) merge_acceptor(acceptor.state, chosen);
    } else {
      vote = vote_on(ballot, acceptor.state);
    }
    acceptor.save();
    return {};
  };
  co_await context.local.write(job, Durability::kSynced);
  arrival.end();
  co_return vote;
}

Async<wire::Acceptors> give_acceptors(Context& context, wire::Scope range) {
  // The votes that were let in before the fence went up may still be under way.
  co_await context.await_earlier(Durability::kSynced);
  wire::Acceptors reply;
  for (auto& [prefix, state] : co_await AcceptorStore::list(context, {range.lower(), range.upper()})) {
    reply.add_prefixes(std::move(prefix));
    *reply.add_states() = std::move(state);
  }
  co_return reply;
}

}  // namespace

void serve_paxos(Context& context) {
  constexpr auto kFenced = Messenger::Guard::kFenced;
  context.messenger.serve<wire::Ballot>(
      wire::PAXOS, kFenced, [&context](const wire::Ballot& ballot) { return take_ballot(context, ballot); });
  if (!context.is_control()) return;
  context.messenger.serve<wire::Scope>(wire::PAXOS_STATES, kFenced, [&context](wire::Scope range) {
    return give_acceptors(context, std::move(range));
  });
}

Async<> pull_acceptors(Context& context, const View& view, const Member& source, replica::KeyRange keys) {
  wire::Scope range;
  range.set_lower(keys.lower);
  range.set_upper(keys.upper);
  while (true) {
    const auto page =
        co_await context.messenger.call<wire::Acceptors>({view, source}, wire::PAXOS_STATES, range);
    const int count = std::min(page.prefixes_size(), page.states_size());
    if (count == 0) co_return {};
    co_await context.write_under(view, [&, oldest = oldest_ballot(*context.view)](Edit& edit) -> Result<> {
      for (int i = 0; i < count; ++i) {
        AcceptorStore acceptor = TRY(lock_acceptor(edit, page.prefixes(i), oldest));
        // Here "committed" must mean applied here.
        wire::Acceptor theirs = page.states(i);
        theirs.set_is_committed(false);
        merge_acceptor(acceptor.state, theirs);
        acceptor.save();
      }
      return {};
    });
    range.set_lower(key_after(page.prefixes(count - 1)));
  }
}

Async<std::vector<Bytes>> unfinished_partitions(Context& context) {
  std::vector<Bytes> prefixes;
  for (Bytes after;;) {
    const AcceptorStore::Page page = co_await AcceptorStore::list_all(context, after);
    if (page.empty()) co_return prefixes;
    for (const auto& [prefix, state] : page) {
      const auto decision = co_await parse<wire::Decision>(state.value());
      if (!state.is_committed() && is_owed(decision, *context.view, prefix)) prefixes.push_back(prefix);
    }
    after = page.back().key;
  }
}

Async<> erase_acceptors(Context& context, const View& view, replica::KeyRange keys) {
  for (replica::KeyRange rest = std::move(keys);;) {
    const AcceptorStore::Page page = co_await AcceptorStore::list(context, rest);
    co_await context.check_step_of(view);
    if (page.empty()) co_return {};
    co_await context.local.write(
        [&](Edit& edit) -> Result<> {
          for (const auto& [prefix, state] : page) TRY(AcceptorStore::lock(edit, prefix)).erase();
          return {};
        },
        Durability::kNone);
    rest.lower = key_after(page.back().key);
  }
}

Async<> doubt_commits(Context& context, replica::KeyRange keys) {
  for (replica::KeyRange rest = std::move(keys);;) {
    const AcceptorStore::Page page = co_await AcceptorStore::list(context, rest);
    if (page.empty()) co_return {};
    co_await context.local.write(
        [&](Edit& edit) -> Result<> {
          for (const auto& [prefix, listed] : page) {
            AcceptorStore acceptor = TRY(AcceptorStore::lock(edit, prefix));
            if (!acceptor.state.is_committed()) continue;
            acceptor.state.set_is_committed(false);
            acceptor.save();
          }
          return {};
        },
        Durability::kNone);
    rest.lower = key_after(page.back().key);
  }
}

Async<> forget_acceptors(Context& context) {
  // Erasing a promise below `oldest` is safe only while every vote refuses ballots below that. Those that
  // were let in under an earlier view do not, so they must end first.
  const Timestamp oldest = oldest_ballot(*context.view);
  co_await context.await_earlier(Durability::kNone);
  const auto is_useless = [&](BytesView prefix, const wire::Acceptor& state) {
    return state.promised() < oldest || !context.replica.holds(replica::generation_of(prefix));
  };
  for (Bytes after;;) {
    const AcceptorStore::Page page = co_await AcceptorStore::list_all(context, after);
    if (page.empty()) co_return {};
    co_await context.local.write(
        [&](Edit& edit) -> Result<> {
          for (const auto& [prefix, listed] : page) {
            if (!is_useless(prefix, listed)) continue;
            // It may have voted since it was listed.
            AcceptorStore acceptor = TRY(AcceptorStore::lock(edit, prefix));
            if (is_useless(prefix, acceptor.state)) acceptor.erase();
          }
          return {};
        },
        Durability::kNone);
    after = page.back().key;
  }
}

}  // namespace sibila::cluster

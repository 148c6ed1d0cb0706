#include "cluster/paxos/acceptor.h"

#include "cluster/quorum.h"

namespace sibila::cluster {
namespace {

using replica::Edit;
using replica::Section;
using storage::Family;

constexpr std::size_t kAcceptorsAtOnce = 512;

Result<wire::Acceptor> load_acceptor(Edit& edit, BytesView prefix, Timestamp oldest) {
  Bytes stored;
  TRY(edit.view(Family::kMetadata).get(Family::kMetadata, section_key(Section::kAcceptor, prefix), stored));
  wire::Acceptor state = TRY(parse<wire::Acceptor>(stored));
  const std::int64_t promised = std::max(state.promised(), oldest);
  if (state.accepted() < oldest) state.Clear();
  state.set_promised(promised);
  return state;
}

void store_acceptor(Edit& edit, BytesView prefix, const wire::Acceptor& state) {
  edit.batch.put(Family::kMetadata, section_key(Section::kAcceptor, prefix), state.SerializeAsString());
}

void merge_acceptor(wire::Acceptor& state, const wire::Acceptor& other) {
  const std::int64_t promised = std::max({state.promised(), other.promised(), other.accepted()});
  if (std::pair(other.accepted(), other.is_committed()) > std::pair(state.accepted(), state.is_committed()))
    state = other;
  state.set_promised(promised);
}

Async<wire::Vote> take_ballot(Context& context, wire::Ballot ballot) {
  if (ballot.is_of_a_write()) co_await context.replica.storage().check_room();
  const bool commits = ballot.phase() == wire::Ballot::COMMIT;
  replica::Patch patch;
  if (commits)
    patch = co_await replica::decode_patch((co_await parse<wire::Decision>(ballot.value())).patch());
  wire::Vote vote;
  co_await context.write([&, oldest = oldest_ballot(*context.view)](Edit& edit) -> Result<> {
    wire::Acceptor state = TRY(load_acceptor(edit, ballot.prefix(), oldest));
    if (commits) {
      TRY(context.replica.apply(edit, patch));
      wire::Acceptor chosen;
      chosen.set_accepted(ballot.number());
      chosen.set_value(ballot.value());
      chosen.set_is_committed(true);
      if (ballot.number() != 0) merge_acceptor(state, chosen);
    } else {
      vote = vote_on(ballot, state);
    }
    store_acceptor(edit, ballot.prefix(), state);
    return {};
  });
  co_return vote;
}

Async<wire::Acceptors> give_acceptors(Context& context, wire::Compare range) {
  // The votes that were let in before the fence went up may still be queued.
  co_await context.await_writes();
  wire::Acceptors reply;
  for (const auto& [key, stored] : co_await load_entries(
           context, section_keys(Section::kAcceptor, {range.lower(), range.upper()}), kAcceptorsAtOnce)) {
    reply.add_prefixes(key.substr(1));
    *reply.add_states() = co_await parse<wire::Acceptor>(stored);
  }
  co_return reply;
}

}  // namespace

void serve_paxos(Context& context) {
  constexpr auto kFenced = Messenger::Guard::kFenced;
  context.messenger.serve<wire::Ballot>(wire::PAXOS, kFenced, [&context](wire::Ballot ballot) {
    return take_ballot(context, std::move(ballot));
  });
  context.messenger.serve<wire::Compare>(wire::PAXOS_STATES, kFenced, [&context](wire::Compare range) {
    return give_acceptors(context, std::move(range));
  });
}

Async<> pull_acceptors(Context& context, const View& view, const Member& source, replica::KeyRange keys) {
  wire::Compare range;
  range.set_lower(keys.lower);
  range.set_upper(keys.upper);
  while (true) {
    const auto page =
        co_await context.messenger.call<wire::Acceptors>({view, source}, wire::PAXOS_STATES, range);
    const int count = std::min(page.prefixes_size(), page.states_size());
    if (count == 0) co_return {};
    co_await context.write_under(view, [&, oldest = oldest_ballot(*context.view)](Edit& edit) -> Result<> {
      for (int i = 0; i < count; ++i) {
        wire::Acceptor state = TRY(load_acceptor(edit, page.prefixes(i), oldest));
        // Here "committed" must mean applied here.
        wire::Acceptor theirs = page.states(i);
        theirs.set_is_committed(false);
        merge_acceptor(state, theirs);
        store_acceptor(edit, page.prefixes(i), state);
      }
      return {};
    });
    range.set_lower(page.prefixes(count - 1) + '\0');
  }
}

Async<std::vector<Bytes>> unfinished_partitions(Context& context) {
  std::vector<Bytes> prefixes;
  for (replica::KeyRange rest = section_keys(Section::kAcceptor);;) {
    const auto entries = co_await load_entries(context, rest, kAcceptorsAtOnce);
    if (entries.empty()) co_return prefixes;
    for (const auto& [key, stored] : entries) {
      const auto state = co_await parse<wire::Acceptor>(stored);
      const auto decision = co_await parse<wire::Decision>(state.value());
      if (!state.is_committed() && is_owed(decision, *context.view)) prefixes.push_back(key.substr(1));
    }
    rest.lower = entries.back().first + '\0';
  }
}

Async<> forget_acceptors(Context& context) {
  for (replica::KeyRange rest = section_keys(Section::kAcceptor);;) {
    const auto entries = co_await load_entries(context, rest, kAcceptorsAtOnce);
    if (entries.empty()) co_return {};
    co_await context.write(
        [&, oldest = oldest_ballot(*context.view)](Edit& edit) -> Result<> {
          for (const auto& [key, stale] : entries) {
            const BytesView prefix = BytesView(key).substr(1);
            if (!context.replica.holds(replica::generation_of(prefix)) ||
                TRY(load_acceptor(edit, prefix, 0)).promised() < oldest)
              edit.batch.erase(Family::kMetadata, key);
          }
          return {};
        },
        replica::Writer::Durability::kNone);
    rest.lower = entries.back().first + '\0';
  }
}

}  // namespace sibila::cluster

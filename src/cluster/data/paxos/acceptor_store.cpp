#include "cluster/data/paxos/acceptor_store.h"

#include "replica/acceptor_key.h"

namespace sibila::cluster {
namespace {

constexpr replica::Section kAcceptors = replica::Section::kAcceptor;
constexpr std::size_t kAcceptorsAtOnce = 512;

Result<AcceptorStore::Page> read_acceptors(store::Snapshot& snapshot, store::EntryRange keys) {
  keys.most_entries = kAcceptorsAtOnce;
  AcceptorStore::Page page = TRY(read_page<wire::Acceptor>(snapshot, kAcceptors, std::move(keys)));
  for (Stored<wire::Acceptor>& acceptor : page) acceptor.key.erase(0, 1);
  return page;
}

}  // namespace

Async<AcceptorStore::Page> AcceptorStore::list(Context& context, replica::KeyRange prefixes) {
  constexpr std::size_t kToken = replica::kGenerationSize;
  const auto& [lower, upper] = prefixes;
  // The first bytes of the range's tokens. It may begin or end with its table.
  const int first = lower.size() > kToken ? static_cast<std::uint8_t>(lower[kToken]) : 0;
  const int last = upper.size() > kToken ? static_cast<std::uint8_t>(upper[kToken]) : 0xFF;
  Page page;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    for (int byte = first; byte <= last && page.empty() && prefixes.lower < prefixes.upper; ++byte) {
      const Bytes start(1, static_cast<char>(byte));
      page = TRY(read_acceptors(snapshot, {start + prefixes.lower, start + prefixes.upper}));
    }
    return {};
  });
  co_return page;
}

Async<AcceptorStore::Page> AcceptorStore::list_all(Context& context, BytesView after) {
  const Bytes lower = after.empty() ? Bytes() : key_after(replica::acceptor_key(after));
  Page page;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    page = TRY(read_acceptors(snapshot, {.lower = lower}));
    return {};
  });
  co_return page;
}

Result<AcceptorStore> AcceptorStore::lock(replica::Edit& edit, BytesView prefix) {
  if (prefix.size() <= replica::kTokenPrefixSize) return fail(ErrorCode::kProtocol, "That is no partition");
  AcceptorStore locked(edit, replica::acceptor_key(prefix));
  store::Snapshot* snapshot = TRY(edit.lock(table_of(kAcceptors), locked.key_));
  if (const std::optional<Bytes> stored = TRY(store::get_entry(*snapshot, table_of(kAcceptors), locked.key_)))
    TRY(parse_into(locked.state, *stored));
  return locked;
}

void AcceptorStore::save() {
  edit_->batch.put(table_of(kAcceptors), key_, state.SerializeAsString());
}

void AcceptorStore::erase() {
  edit_->batch.erase(table_of(kAcceptors), key_);
}

}  // namespace sibila::cluster

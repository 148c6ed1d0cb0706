#include "cluster/data/paxos/acceptor_store.h"

namespace sibila::cluster {
namespace {

constexpr replica::Section kAcceptors = replica::Section::kAcceptor;
constexpr std::size_t kAcceptorsAtOnce = 512;

}  // namespace

Async<AcceptorStore::Page> AcceptorStore::list(Context& context, store::EntryRange prefixes) {
  prefixes.most_entries = kAcceptorsAtOnce;
  return load_page<wire::Acceptor>(context, kAcceptors, std::move(prefixes));
}

Result<AcceptorStore> AcceptorStore::lock(replica::Edit& edit, BytesView prefix) {
  store::Snapshot* snapshot = TRY(edit.lock(table_of(kAcceptors), prefix));
  AcceptorStore locked(edit, prefix);
  if (const std::optional<Bytes> stored = TRY(store::get_entry(*snapshot, table_of(kAcceptors), prefix)))
    TRY(parse_into(locked.state, *stored));
  return locked;
}

void AcceptorStore::save() {
  edit_->batch.put(table_of(kAcceptors), prefix_, state.SerializeAsString());
}

void AcceptorStore::erase() {
  edit_->batch.erase(table_of(kAcceptors), prefix_);
}

}  // namespace sibila::cluster

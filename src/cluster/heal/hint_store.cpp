#include "cluster/heal/hint_store.h"

#include "types/uuid.h"

namespace sibila::cluster {
namespace {

constexpr replica::Section kHints = replica::Section::kHint;

}  // namespace

Result<std::map<Bytes, std::size_t>> HintStore::bytes_by_target() const {
  store::Snapshot snapshot = context_.replica.snapshot();
  snapshot.access.is_worth_caching = false;
  std::map<Bytes, std::size_t> sizes;
  for (store::EntryRange rest;;) {
    const std::vector<Hint> page = TRY(read_page<wire::DeferredWrite>(snapshot, kHints, rest));
    if (page.empty()) return sizes;
    for (const Hint& hint : page) sizes[hint.key.substr(0, types::kUuidSize)] += hint.message.ByteSizeLong();
    rest.lower = key_after(page.back().key);
  }
}

Async<> HintStore::add(Context& context, BytesView target, Timestamp number,
                       const wire::DeferredWrite& hint) {
  return context.local.write(
      [key = replica::concat(target, big_endian(number)),
       value = hint.SerializeAsString()](replica::Edit& edit) -> Result<> {
        edit.batch.put(table_of(kHints), key, value);
        return {};
      },
      Durability::kAsConfigured);
}

Async<std::vector<HintStore::Hint>> HintStore::list(BytesView target, BytesView after, std::size_t limit) {
  const Bytes above_every_number(sizeof(Timestamp) + 1, '\xFF');
  return load_page<wire::DeferredWrite>(context_, kHints,
                                        {.lower = after.empty() ? Bytes(target) : key_after(after),
                                         .upper = replica::concat(target, above_every_number),
                                         .most_entries = limit});
}

Async<> HintStore::erase(std::vector<Bytes> keys) {
  return context_.local.write(
      [all = std::move(keys)](replica::Edit& edit) -> Result<> {
        for (const Bytes& key : all) edit.batch.erase(table_of(kHints), key);
        return {};
      },
      Durability::kNone);
}

}  // namespace sibila::cluster

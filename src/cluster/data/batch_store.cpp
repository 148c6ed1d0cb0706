#include "cluster/data/batch_store.h"

namespace sibila::cluster {
namespace {

constexpr replica::Section kBatches = replica::Section::kBatch;
constexpr std::size_t kBatchesAtOnce = 64;

}  // namespace

Async<> BatchStore::put(const wire::DeferredWrite& entry) {
  return context_.local.write(
      [id = entry.id(), value = entry.SerializeAsString()](replica::Edit& edit) -> Result<> {
        edit.batch.put(table_of(kBatches), id, value);
        return {};
      },
      Durability::kAsConfigured);
}

Async<> BatchStore::erase(Bytes id) {
  return context_.local.write(
      [key = std::move(id)](replica::Edit& edit) -> Result<> {
        edit.batch.erase(table_of(kBatches), key);
        return {};
      },
      Durability::kNone);
}

Async<std::vector<Stored<wire::DeferredWrite>>> BatchStore::list(Bytes lower) {
  return load_page<wire::DeferredWrite>(context_, kBatches,
                                        {.lower = std::move(lower), .most_entries = kBatchesAtOnce});
}

}  // namespace sibila::cluster

#include "replica/metadata.h"

#include <algorithm>

#include "replica/keys.h"
#include "replica/sections.h"
#include "schema/change.h"
#include "types/uuid.h"

namespace sibila::replica {
namespace {

constexpr std::size_t kTokensPerNode = 16;
/// A log this long is folded into one entry, so that a start replays little.
constexpr std::uint64_t kMaxLogEntries = 256;

Catalog make_catalog(schema::Schema schema) {
  Catalog catalog;
  for (const auto& [keyspace_name, keyspace] : schema.keyspaces) {
    if (keyspace->kind != schema::Keyspace::Kind::kUser) continue;
    for (const auto& [table_name, table] : keyspace->tables) {
      catalog.tables[table->generation] = table;
      for (const schema::Index& index : table->indexes) catalog.tables[index.generation] = table;
    }
  }
  catalog.schema = std::make_shared<const schema::Schema>(std::move(schema));
  return catalog;
}

}  // namespace

Result<Identity> load_or_make_identity(store::Store& store, Random& random) {
  store::Snapshot snapshot = store.snapshot();
  std::optional<Bytes> stored = TRY(store::get_entry(snapshot, table_of(Section::kIdentity), {}));
  if (!stored) {
    stored = random.uuid();
    for (std::size_t i = 0; i < kTokensPerNode; ++i) append_big_endian(*stored, random.next() | 1);
    store::Batch batch;
    batch.put(table_of(Section::kIdentity), {}, *stored);
    TRY(store.apply(batch));
    TRY(store.sync());
  }
  ByteReader reader(*stored);
  Identity identity{.host_id = Bytes(reader.take(types::kUuidSize))};
  while (!reader.at_end()) identity.tokens.push_back(reader.take_big_endian<ring::Token>());
  if (!reader.ok()) return damaged("host id");
  std::ranges::sort(identity.tokens);
  return identity;
}

const schema::Table* Catalog::find(schema::Generation generation) const {
  const auto found = tables.find(generation);
  return found == tables.end() ? nullptr : found->second.get();
}

Result<> Metadata::load(store::Snapshot& snapshot, schema::Schema base) {
  base_ = base;
  const store::Entries log = TRY(store::list_entries(snapshot, table_of(Section::kLog)));
  for (const auto& [epoch, change] : log) TRY(schema::apply_change(base, change));
  if (!log.empty()) {
    first_epoch_ = ByteReader(log.front().first).take_big_endian<std::uint64_t>();
    next_epoch_ = first_epoch_ + log.size();
  }
  Catalog loaded = make_catalog(std::move(base));
  for (const auto& [key, progress] : TRY(store::list_entries(snapshot, table_of(Section::kBuilding)))) {
    const auto generation = ByteReader(key).take_big_endian<schema::Generation>();
    const schema::Table* table = loaded.find(generation);
    if (table == nullptr || table->generation == generation) return damaged("index build");
    loaded.building.insert(generation);
  }
  publish(std::move(loaded));
  return {};
}

Result<> Metadata::change(Edit& edit, schema::Schema next) {
  constexpr store::TableId kLog = table_of(Section::kLog);
  constexpr store::TableId kBuilding = table_of(Section::kBuilding);
  const CatalogPtr before = catalog();
  const bool folds = next_epoch_ - first_epoch_ >= kMaxLogEntries;
  for (std::uint64_t epoch = first_epoch_; folds && epoch < next_epoch_; ++epoch)
    edit.batch.erase(kLog, big_endian(epoch));
  edit.batch.put(kLog, big_endian(next_epoch_), schema::encode_change(folds ? base_ : *before->schema, next));

  Catalog after = make_catalog(std::move(next));
  for (const schema::Generation generation : before->building) {
    if (after.tables.contains(generation)) {
      after.building.insert(generation);
    } else {
      edit.batch.erase(kBuilding, big_endian(generation));
    }
  }
  for (const auto& [generation, table] : after.tables) {
    if (before->tables.contains(generation) || !before->tables.contains(table->generation)) continue;
    after.building.insert(generation);
    edit.batch.put(kBuilding, big_endian(generation), big_endian(table->generation));
  }
  TRY(edit.commit());
  publish(std::move(after));
  if (folds) first_epoch_ = next_epoch_;
  ++next_epoch_;
  return {};
}

Result<> Metadata::finish_building(Edit& edit, schema::Generation index) {
  Catalog next = *catalog();
  next.building.erase(index);
  edit.batch.erase(table_of(Section::kBuilding), big_endian(index));
  TRY(edit.commit());
  publish(std::move(next));
  return {};
}

CatalogPtr Metadata::held_catalog_with(schema::Generation generation) const {
  const std::lock_guard lock(history_mutex_);
  for (const std::weak_ptr<const Catalog>& each : history_) {
    if (CatalogPtr held = each.lock(); held && held->tables.contains(generation)) return held;
  }
  return nullptr;
}

void Metadata::publish(Catalog next) {
  const auto published = std::make_shared<const Catalog>(std::move(next));
  const std::lock_guard lock(history_mutex_);
  current_ = published;
  // In this order, whoever sees a new table in the schema finds it in the catalog.
  catalog_.store(published);
  schema_.store(published->schema);
  std::erase_if(history_, [](const auto& earlier) { return earlier.expired(); });
  history_.insert(history_.begin(), published);
}

}  // namespace sibila::replica

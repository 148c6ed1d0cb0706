#include "replica/metadata.h"

#include <algorithm>

#include "replica/keys.h"
#include "schema/change.h"
#include "types/uuid.h"

namespace sibila::replica {
namespace {

using storage::Family;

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

Bytes numbered_key(Section section, std::uint64_t number) {
  return section_key(section, big_endian(number));
}

Result<std::set<schema::Generation>> load_generations(storage::View& view, Section section) {
  std::set<schema::Generation> generations;
  for (const auto& [key, value] : TRY(load_section(view, section))) generations.insert(generation_of(key));
  return generations;
}

}  // namespace

Bytes section_key(Section section, BytesView rest) {
  return Bytes(1, static_cast<char>(section)).append(rest);
}

Result<std::map<Bytes, Bytes>> load_section(storage::View& view, Section section) {
  std::map<Bytes, Bytes> entries;
  const auto cursor = view.cursor(Family::kMetadata, storage::Reach::kAny);
  const Bytes upper(1, static_cast<char>(static_cast<char>(section) + 1));
  for (cursor->seek(section_key(section, {}), upper); cursor->valid(); cursor->next()) {
    entries.emplace(cursor->key().substr(1), cursor->value());
  }
  TRY(cursor->status());
  return entries;
}

Result<Identity> load_or_make_identity(storage::Storage& storage, Random& random) {
  const Bytes key = section_key(Section::kIdentity, {});
  Bytes stored;
  if (!TRY(storage.latest()->get(Family::kMetadata, key, stored))) {
    stored = random.uuid();
    for (std::size_t i = 0; i < kTokensPerNode; ++i) append_big_endian(stored, random.next() | 1);
    storage::Batch batch;
    batch.put(Family::kMetadata, key, stored);
    TRY(storage.write(batch));
    TRY(storage.sync());
  }
  ByteReader reader(stored);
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

Result<> Metadata::load(storage::View& view, schema::Schema base) {
  base_ = base;
  const auto log = TRY(load_section(view, Section::kLog));
  for (const auto& [epoch, change] : log) TRY(schema::apply_change(base, change));
  if (!log.empty()) {
    first_epoch_ = load_big_endian<std::uint64_t>(log.begin()->first.data());
    next_epoch_ = first_epoch_ + log.size();
  }
  Catalog loaded = make_catalog(std::move(base));
  loaded.building = TRY(load_generations(view, Section::kBuilding));
  loaded.retired = TRY(load_generations(view, Section::kRetired));
  catalog_ = std::make_shared<const Catalog>(std::move(loaded));
  return {};
}

Result<> Metadata::change(Edit& edit, schema::Schema next) {
  const CatalogPtr before = catalog();
  const bool folds = next_epoch_ - first_epoch_ >= kMaxLogEntries;
  for (std::uint64_t epoch = first_epoch_; folds && epoch < next_epoch_; ++epoch) {
    edit.batch.erase(Family::kMetadata, numbered_key(Section::kLog, epoch));
  }
  edit.batch.put(Family::kMetadata, numbered_key(Section::kLog, next_epoch_),
                 schema::encode_change(folds ? base_ : *before->schema, next));

  Catalog after = make_catalog(std::move(next));
  after.building = before->building;
  after.retired = before->retired;
  for (const auto& [generation, table] : before->tables) {
    if (after.tables.contains(generation)) continue;
    after.retired.insert(generation);
    edit.batch.put(Family::kMetadata, numbered_key(Section::kRetired, generation), {});
    if (after.building.erase(generation) > 0) {
      edit.batch.erase(Family::kMetadata, numbered_key(Section::kBuilding, generation));
    }
  }
  for (const auto& [generation, table] : after.tables) {
    if (before->tables.contains(generation) || !before->tables.contains(table->generation)) continue;
    after.building.insert(generation);
    edit.batch.put(Family::kMetadata, numbered_key(Section::kBuilding, generation),
                   big_endian(table->generation));
  }
  TRY(publish(edit, std::move(after)));
  if (folds) first_epoch_ = next_epoch_;
  ++next_epoch_;
  return {};
}

Result<> Metadata::finish_building(Edit& edit, schema::Generation index) {
  Catalog next = *catalog();
  next.building.erase(index);
  edit.batch.erase(Family::kMetadata, numbered_key(Section::kBuilding, index));
  return publish(edit, std::move(next));
}

Result<> Metadata::finish_reclaiming(Edit& edit, const std::vector<schema::Generation>& generations) {
  Catalog next = *catalog();
  for (const schema::Generation generation : generations) {
    next.retired.erase(generation);
    edit.batch.erase(Family::kMetadata, numbered_key(Section::kRetired, generation));
  }
  return publish(edit, std::move(next));
}

std::set<schema::Generation> Metadata::reclaimable() const {
  const std::lock_guard lock(superseded_mutex_);
  std::set<schema::Generation> unread = catalog()->retired;
  for (const std::weak_ptr<const Catalog>& earlier : superseded_) {
    if (const CatalogPtr held = earlier.lock())
      std::erase_if(unread, [&](schema::Generation generation) { return held->tables.contains(generation); });
  }
  return unread;
}

Result<> Metadata::publish(Edit& edit, Catalog next) {
  TRY(edit.commit());
  const std::lock_guard lock(superseded_mutex_);
  std::erase_if(superseded_, [](const auto& earlier) { return earlier.expired(); });
  superseded_.push_back(catalog());
  catalog_ = std::make_shared<const Catalog>(std::move(next));
  return {};
}

}  // namespace sibila::replica

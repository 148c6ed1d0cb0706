#include "node/system/snapshots.h"

#include "schema/change.h"

namespace sibila::node {
namespace {

using Steady = std::chrono::steady_clock;

constexpr std::size_t kMostSnapshots = 4;
constexpr std::uint64_t kBytesInPart = 512 << 10;

/// Nodes that give the same agree on who holds what.
Bytes placement_of(const cluster::View& ring) {
  return ring.state.layout().SerializeAsString();
}

/// While ranges move, the old replicas still get every write.
SegmentList list_segments(const store::Version& version, const cluster::View& ring, BytesView self) {
  SegmentList list;
  for (const auto& [generation, table] : ring.tables()) {
    if (const auto runs = version.tables.find(generation); runs != version.tables.end())
      list.version.tables.insert(*runs);
    const auto [held, is_new] = list.held.try_emplace(table->keyspace);
    if (!is_new) continue;
    for (const model::TokenRange& range : ring.ranges()) {
      // A node that serves alone holds all.
      if (ring.state.cluster_id().empty() ||
          cluster::includes(ring.layout.replicas(table->keyspace, range.last), self))
        cluster::append_range(held->second, range);
    }
  }
  return list;
}

}  // namespace

Snapshots::~Snapshots() {
  clear();
}

void Snapshots::clear() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
    held_.clear();
  }
  wake_.notify_one();
  if (expirer_.joinable()) expirer_.join();
}

void Snapshots::read(replica::Replica& replica, cluster::ViewPtr ring, Bytes id, Bytes position,
                     Completion<ComputedRow> done) {
  const auto row = std::make_shared<ComputedRow>();
  auto finish = [row, id, position, answer = std::move(done)](Result<> outcome) mutable {
    if (!outcome) return answer(Failure(std::move(outcome).error()));
    row->insert({{"id", id}, {"position", position}});
    answer(std::move(*row));
  };
  if (position == kStartOfBackup) {
    // Alone, so that the schema is that of the data.
    return replica.writer().submit_alone(
        [this, &replica, row, id, seen = std::move(ring)](replica::Edit&) -> Result<> {
          *row = TRY(take(replica, seen, id));
          return {};
        },
        replica::Writer::Durability::kNone, std::move(finish));
  }
  if (position == kFlush) {
    (*row)["reached"] = placement_of(*ring);
    return replica.flush(std::move(finish));
  }
  if (position.empty() || position.starts_with(kStartOfBackup.front()))
    return finish(tool_of_another_release());
  replica.inspect(
      [this, row, id, position](store::Snapshot&) -> Result<> {
        *row = TRY(read_piece(id, position));
        return {};
      },
      std::move(finish));
}

Result<ComputedRow> Snapshots::take(replica::Replica& replica, cluster::ViewPtr ring, const Bytes& id) {
  if (!cluster::includes(ring->layout.members(), replica.identity().host_id))
    return invalid("It holds no range now. Take the backup of the whole cluster");
  if (ring->schema->version != replica.schema()->version)
    return invalid("The schema is changing. Take the backup again");
  const std::lock_guard lock(mutex_);
  if (held_.size() >= kMostSnapshots)
    return fail(ErrorCode::kOverloaded, "{} backups are under way already", kMostSnapshots);
  if (!expirer_.joinable()) expirer_ = std::thread([this] { expire_in_background(); });
  Snapshot& snapshot = *(held_[id] = std::make_shared<Snapshot>());
  snapshot.data = replica.snapshot();
  snapshot.data.access.is_worth_caching = false;
  snapshot.ring = std::move(ring);
  snapshot.list = list_segments(*snapshot.data.version, *snapshot.ring, replica.identity().host_id);
  for (const store::SegmentPtr& segment : snapshot.list.segments())
    snapshot.by_number[segment->number] = segment;
  snapshot.used_at = Steady::now();
  return ComputedRow{{"data", schema::encode_change(replica.base_schema(), *snapshot.ring->schema)},
                     {"reached", placement_of(*snapshot.ring)}};
}

Result<ComputedRow> Snapshots::read_piece(const Bytes& id, const Bytes& position) {
  std::unique_lock lock(mutex_);
  if (position == kEndOfBackup) {
    held_.erase(id);
    return ComputedRow();
  }
  const auto found = held_.find(id);
  if (found == held_.end())
    return invalid("The node has let the backup's snapshot go, after a restart or a minute of silence");
  const std::shared_ptr<Snapshot> snapshot = found->second;
  snapshot->used_at = Steady::now();
  lock.unlock();
  if (position == kStillWanted) return ComputedRow();
  if (position == kListOfSegments) return ComputedRow{{"data", snapshot->list.encode()}};
  return position.starts_with(kPartOfSegment) ? read_part_of_segment(*snapshot, position)
                                              : read_rows(*snapshot, position);
}

Result<ComputedRow> Snapshots::read_rows(const Snapshot& snapshot, const Bytes& position) {
  const schema::TablePtr table = position.size() >= replica::kGenerationSize
                                     ? snapshot.ring->table(replica::generation_of(position))
                                     : nullptr;
  if (!table) return invalid("That position is in no table");
  store::Snapshot data = snapshot.data;
  const replica::Excerpt piece =
      TRY(read_held_rows(data, *table, position, snapshot.list.held.at(table->keyspace)));
  return ComputedRow{{"data", replica::encode_patch(piece.patch)}, {"reached", piece.reached}};
}

Result<ComputedRow> Snapshots::read_part_of_segment(const Snapshot& snapshot, BytesView position) {
  ByteReader reader(position.substr(kPartOfSegment.size()));
  const auto found = snapshot.by_number.find(reader.take_big_endian<std::uint64_t>());
  const auto offset = reader.take_big_endian<std::uint64_t>();
  if (!reader.ok() || found == snapshot.by_number.end() || offset >= found->second->bytes)
    return invalid("That position is in no segment");
  const store::Segment& segment = *found->second;
  disk::Access access;
  const store::Block part{offset, std::min(kBytesInPart, segment.bytes - offset)};
  ComputedRow row;
  row["data"] = TRY(snapshot.data.files->read_bytes(segment, part, access));
  return row;
}

void Snapshots::expire_in_background() {
  name_this_thread("snapshots");
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kLongestSilence / 4, [this] { return is_stopping_; }))
    std::erase_if(held_,
                  [](const auto& entry) { return Steady::now() - entry.second->used_at > kLongestSilence; });
}

}  // namespace sibila::node

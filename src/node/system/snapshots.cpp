#include "node/system/snapshots.h"

#include "replica/excerpt.h"
#include "schema/change.h"

namespace sibila::node {
namespace {

using Steady = std::chrono::steady_clock;

constexpr std::size_t kMostSnapshots = 4;
constexpr std::size_t kKeysInPiece = 4096;
constexpr std::size_t kBytesInPiece = 256 << 10;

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
  if (position.empty() || position.starts_with(kStartOfBackup.front()))
    return finish(tool_of_another_release());
  replica.inspect(
      [this, &replica, row, id, position](store::Snapshot&) -> Result<> {
        *row = TRY(read_piece(replica, id, position));
        return {};
      },
      std::move(finish));
}

Result<ComputedRow> Snapshots::take(replica::Replica& replica, cluster::ViewPtr ring, const Bytes& id) {
  if (ring->target)
    return invalid("Ranges are moving. Take the backup once `sibila status` shows that they have");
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
  snapshot.used_at = Steady::now();
  return ComputedRow{{"data", schema::encode_change(replica.base_schema(), *snapshot.ring->schema)},
                     {"reached", big_endian(snapshot.ring->state.step_epoch())}};
}

Result<ComputedRow> Snapshots::read_piece(replica::Replica& replica, const Bytes& id, const Bytes& position) {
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

  const cluster::View& ring = *snapshot->ring;
  const schema::TablePtr table =
      position.size() >= replica::kGenerationSize ? ring.table(replica::generation_of(position)) : nullptr;
  if (!table) return invalid("That position is in no table");
  store::Snapshot data = snapshot->data;
  replica::Excerpt piece = TRY(replica::read_excerpt(
      data, *table, {position, replica::keys_of(table->generation).upper}, kKeysInPiece, kBytesInPiece));
  // What is left of ranges that it once held is out of date. A node that serves alone holds all.
  if (!ring.state.cluster_id().empty()) {
    std::erase_if(piece.patch, [&](const auto& partition) {
      return !cluster::includes(ring.layout.replicas(table->keyspace, replica::token_in(partition.first)),
                                replica.identity().host_id);
    });
  }
  return ComputedRow{{"data", replica::encode_patch(piece.patch)}, {"reached", piece.reached}};
}

void Snapshots::expire_in_background() {
  name_this_thread("snapshots");
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kLongestSilence / 4, [this] { return is_stopping_; }))
    std::erase_if(held_,
                  [](const auto& entry) { return Steady::now() - entry.second->used_at > kLongestSilence; });
}

}  // namespace sibila::node

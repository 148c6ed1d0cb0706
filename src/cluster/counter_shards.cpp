#include "cluster/counter_shards.h"

namespace sibila::cluster {
namespace {

constexpr store::TableId kShardEra = table_of(replica::Section::kShardEra);

}  // namespace

Result<std::uint64_t> read_shard_era(store::Snapshot& snapshot) {
  const Bytes era = TRY(store::get_entry(snapshot, kShardEra, {})).value_or("");
  return ByteReader(era).take_big_endian<std::uint64_t>();
}

bool has_usual_shard(Context& context) {
  return context.messenger.marks.is_vouched_for(*context.view, context.self);
}

std::array<char, store::kShardIdSize> own_shard_id(Context& context) {
  std::array<char, store::kShardIdSize> id{};
  (has_usual_shard(context) ? context.self : context.common.run_shard_id).copy(id.data(), id.size());
  store_big_endian(id.data(), load_big_endian<std::uint64_t>(id.data()) + context.common.shard_era);
  return id;
}

Async<> give_up_shards(Context& control) {
  const std::uint64_t next = control.common.shard_era + 1;
  co_await control.local.write(
      [next](replica::Edit& edit) -> Result<> {
        edit.batch.put(kShardEra, {}, big_endian(next));
        return {};
      },
      Durability::kSynced);
  control.common.shard_era = next;
  co_return co_await control.await_earlier(Durability::kNone).attempt();
}

}  // namespace sibila::cluster

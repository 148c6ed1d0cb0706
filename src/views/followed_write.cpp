#include "views/followed_write.h"

#include "replica/encoding.h"
#include "replica/keys.h"
#include "ring/consistency.h"
#include "views/key_fit.h"
#include "views/ledger.h"
#include "views/note_work.h"
#include "views/refresh.h"
#include "views/totals.h"

namespace sibila::views {
namespace {

/// Past this many, a writer waits for all of its own work. So writers slow down, and no backlog grows.
constexpr std::size_t kMostInBackground = 4;

Bytes encoded_form(model::Mutations mutations) {
  store::Batch batch;
  replica::encode_mutations(batch, mutations);
  return std::move(batch.bytes);
}

/// Whether a write that timed out at QUORUM has met the lower level that its client asked for.
bool has_met(Consistency level, const Error& error) {
  return error.code == ErrorCode::kWriteTimeout && error.details && error.details->write_type == "SIMPLE" &&
         error.details->received >= ring::replicas_needed(level, 0);
}

}  // namespace

FollowedWrites::Reach FollowedWrites::reach_of(Consistency level, const schema::Table& table) const {
  if (tables_.foundation.cluster() == nullptr || level == Consistency::kQuorum ||
      level == Consistency::kAll || level == Consistency::kEachQuorum)
    return Reach::kQuorum;
  const schema::KeyspacePtr keyspace = tables_.foundation.backend.schema()->find_keyspace(table.keyspace);
  if (level == Consistency::kAny || !keyspace || keyspace->replication.factors.size() != 1)
    return Reach::kLower;
  const auto& [data_centre, copies] = *keyspace->replication.factors.begin();
  // A simple keyspace has no data centre, and its copies may be in any.
  if (data_centre.empty() && level == Consistency::kLocalQuorum) return Reach::kRaisable;
  return ring::replicas_needed(level, copies) > copies / 2 ? Reach::kQuorum : Reach::kRaisable;
}

Async<> FollowedWrites::write_at(model::Mutations mutations, model::WriteOptions options) {
  return cluster::completion_of(tables_.runtime, [this, mutations, options](Completion<> done) {
    tables_.foundation.backend.write(mutations, options, std::move(done));
  });
}

Async<> FollowedWrites::write(model::MutationsCopy mutations, model::WriteOptions options,
                              Completion<> done) {
  Reach reach = reach_of(options.consistency, *mutations.view().front().table);
  for (const model::Mutation& other : mutations.view().subspan(1)) {
    if (reach_of(options.consistency, *other.table) != reach) reach = Reach::kLower;
  }
  Result<> outcome;
  if (reach == Reach::kRaisable) {
    outcome = co_await write_at(mutations.view(), {Consistency::kQuorum, options.kind}).attempt();
    if (!outcome) reach = Reach::kLower;
    if (!outcome && options.consistency != Consistency::kLocalQuorum &&
        has_met(options.consistency, outcome.error()))
      outcome = {};
    if (!outcome) outcome = co_await write_at(mutations.view(), options).attempt();
  } else {
    outcome = co_await write_at(mutations.view(), options).attempt();
  }
  if (outcome && reach != Reach::kLower)
    co_await follow(encoded_form(mutations.view()), true, done).attempt();
  if (done) done(std::move(outcome));
  co_return {};
}

Async<> FollowedWrites::update(model::Update& update, Completion<> done) {
  Reach reach = Reach::kQuorum;
  for (const model::Read& read : update.reads)
    reach = std::max(reach, reach_of(update.consistency, *read.table));
  // Paxos needs a quorum anyway.
  const bool is_raised = reach == Reach::kRaisable && update.serial_consistency == Consistency::kSerial;
  const PlansPtr plans = plans_.of(tables_.foundation.backend.schema());
  Bytes decided;
  const auto decide = [&](std::span<const Rows> rows, Timestamp write_time) -> Result<model::Mutations> {
    const model::Mutations mutations = TRY(update.decide(rows, write_time));
    TRY(check_fit(mutations, *plans));
    decided = encoded_form(mutations);
    return mutations;
  };
  model::Update watched{update.reads, decide, is_raised ? Consistency::kQuorum : update.consistency,
                        update.kind, update.serial_consistency};
  Result<> outcome = co_await cluster::completion_of(tables_.runtime, [&](Completion<> updated) {
                       tables_.foundation.backend.update(watched, std::move(updated));
                     }).attempt();
  if (outcome && reach != Reach::kLower)
    co_await follow(decided, is_raised || reach == Reach::kQuorum, done).attempt();
  if (done) done(std::move(outcome));
  co_return {};
}

Async<> FollowedWrites::follow(BytesView encoded, bool is_on_quorum, Completion<>& done) {
  const PlansPtr plans = plans_.of(tables_.foundation.backend.schema());
  bool is_in_background = false;
  const auto answer_early = [&] {
    if (!done || in_background_ >= kMostInBackground) return;
    is_in_background = true;
    ++in_background_;
    std::exchange(done, nullptr)({});
  };
  Result<> outcome;
  for (store::BatchReader reader(encoded); outcome && !reader.rest().empty();) {
    std::vector<Async<>> following;
    while (!reader.rest().empty() && following.size() < kRowsAtOnce) {
      const BytesView partition = reader.take_partition();
      if (const schema::Table* table = plans->noted_table(reader.table()))
        following.push_back(follow_partition(*plans, *table, partition, is_on_quorum, answer_early));
    }
    outcome = co_await tables_.run_all(std::move(following)).attempt();
  }
  if (is_in_background) --in_background_;
  if (!outcome || tables_.foundation.cluster() != nullptr) co_return outcome;
  // A node that serves alone has synced none of that yet.
  co_return co_await cluster::completion_of(tables_.runtime, [this](Completion<> synced) {
    tables_.foundation.replica.writer().submit([](replica::Edit&) { return Result<>(); },
                                               replica::Writer::Durability::kAsConfigured, std::move(synced));
  }).attempt();
}

Async<> FollowedWrites::follow_partition(const Plans& plans, const schema::Table& table, BytesView partition,
                                         bool is_on_quorum, std::function<void()> on_large) {
  const replica::Note note = co_await replica::note_of(table, partition, *plans.schema);
  const auto is_row = [&](const model::Slice& slice) { return replica::is_one_row(table, slice); };
  const bool was_kept_inline = tables_.foundation.cluster() == nullptr && plans.keeps_inline(note.table) &&
                               std::ranges::all_of(note.slices, is_row);
  if (was_kept_inline || note.slices.empty()) co_return {};
  const replica::Patch written = co_await replica::decode_patch(partition);
  Receipts::InHand in_hand(receipts_, note);
  NoteWork work{tables_, plans, &*written.begin(), std::move(on_large)};
  co_await work.run(note);
  if (is_on_quorum) in_hand.mark_done();
  co_return {};
}

// The tables of a backup are not all of one moment, so a view is made anew from the rows as they are
// restored. But totals that outlive their rows have nothing else than their members.
Async<> FollowedWrites::restore(replica::Patch patch, Merge merge) {
  if (patch.empty()) co_return {};
  const PlansPtr plans = plans_.of(tables_.foundation.backend.schema());
  const schema::Generation generation = replica::generation_of(patch.begin()->first);
  if (const KeptView* view = plans->find(generation)) {
    if (!view->outlives_rows() || generation != view->ledger->generation) co_return {};
    co_return co_await restore_members(*view, std::move(patch), std::move(merge)).attempt();
  }
  const Bytes encoded = plans->reading(generation).empty() ? Bytes() : replica::encode_patch(patch);
  co_await cluster::completion_of(tables_.runtime,
                                  [&](Completion<> done) { merge(std::move(patch), std::move(done)); });
  Completion<> never_early;
  co_return encoded.empty() ? Result<>() : co_await follow(encoded, true, never_early).attempt();
}

Async<> FollowedWrites::restore_members(const KeptView& view, replica::Patch patch, Merge merge) {
  Groups groups;
  replica::Patch members;
  for (auto& [prefix, partition] : patch) {
    for (auto& [suffix, record] : partition.records) {
      const BytesView clustering_key = BytesView(suffix).substr(1);
      const std::optional<model::RowCopy> row =
          co_await replica::live_row(*view.ledger, *patch.find(prefix), clustering_key, tables_.now());
      if (!row || !subject_in(row->view()).starts_with(static_cast<char>(Subject::kMember))) continue;
      groups[{Bytes(row->view().partition_key), Bytes(subject_in(row->view()).substr(1))}].push_back(
          ByteReader(entry_in(row->view())).take_big_endian<std::uint64_t>());
      members[prefix].records[suffix] = record;
    }
  }
  co_await cluster::completion_of(tables_.runtime,
                                  [&](Completion<> done) { merge(std::move(members), std::move(done)); });
  co_return co_await refresh_totals(tables_, view, groups).attempt();
}

}  // namespace sibila::views

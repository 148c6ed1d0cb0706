#include "views/keeper.h"

#include "views/key_fit.h"

namespace sibila::views {
namespace {

bool has_views(const schema::TablePtr& table) {
  return !table->dependent_views.empty();
}

bool names_only_rows(const model::Mutation& mutation) {
  return mutation.ranges.empty() && (!mutation.deletion || mutation.table->clustering_size == 0);
}

}  // namespace

Keeper::Loop::Loop(Keeper& keeper, cluster::Scheduler& scheduler)
    : tables(keeper.foundation_, scheduler),
      receipts(tables.runtime, std::bind_front(&Keeper::send, &keeper)),
      writes(tables, keeper.plans_, receipts) {}

Keeper::Keeper(Foundation foundation, std::span<cluster::Scheduler* const> loops)
    : foundation_(std::move(foundation)) {
  for (cluster::Scheduler* scheduler : loops) loops_.emplace_back(*this, *scheduler);
  Loop& first = loops_.front();
  sweeper_.emplace(first.tables, plans_, first.receipts, progress_);
  builder_.emplace(first.tables, plans_, progress_);
  foundation_.replica.set_inline_views(inline_);
}

Keeper::~Keeper() {
  for (Loop& loop : loops_) loop.tables.runtime.stop();
}

void Keeper::start() {
  cluster::Runtime& runtime = loops_.front().tables.runtime;
  runtime.host.post([this, &runtime] {
    runtime.spawn(sweeper_->run());
    runtime.spawn(builder_->run());
  });
}

template <typename T, typename Make>
void Keeper::spawn(Make make, std::type_identity_t<Completion<T>> done) {
  for (Loop& loop : loops_) {
    if (loop.tables.runtime.host.is_current()) return loop.tables.runtime.spawn(make(loop), std::move(done));
  }
  Loop& first = loops_.front();
  first.tables.runtime.host.post([&first, start = std::move(make), answer = std::move(done)]() mutable {
    first.tables.runtime.spawn(start(first), std::move(answer));
  });
}

void Keeper::change_schema(model::SchemaEdit edit, Completion<> done) {
  foundation_.backend.change_schema(
      std::move(edit), [this, answer = std::move(done)](Result<> outcome) mutable {
        const auto is_built = [](const KeptView& view) { return view.table->view.value().is_built; };
        if (!outcome || std::ranges::all_of(plans()->all(), is_built)) return answer(std::move(outcome));
        // The change has been made, whatever comes of the build.
        cluster::Runtime& runtime = loops_.front().tables.runtime;
        runtime.host.post([this, &runtime, made = std::move(answer)]() mutable {
          runtime.spawn(builder_->build_small_views(),
                        [last = std::move(made)](const Result<>&) mutable { last({}); });
        });
      });
}

void Keeper::read(const model::Read& read, model::RowSink& sink, Completion<> done) {
  const schema::Table& table = *read.table;
  if (!table.view) return foundation_.backend.read(read, sink, std::move(done));
  if (Result<> is_kept = plans()->check_kept(table.generation); !is_kept) return done(std::move(is_kept));
  if (table.view->is_built) return foundation_.backend.read(read, sink, std::move(done));
  done(invalid("The view {}.{} is still being built, and is {}% done. system_views.views shows its progress",
               table.keyspace, table.name, progress_.built_percent(table)));
}

void Keeper::write(model::Mutations mutations, model::WriteOptions options, Completion<> done) {
  if (std::ranges::none_of(mutations, [](const model::Mutation& one) { return has_views(one.table); }))
    return foundation_.backend.write(mutations, options, std::move(done));
  const PlansPtr current = plans();
  if (Result<> fits = check_fit(mutations, *current); !fits) return done(std::move(fits));
  const auto is_kept_inline = [&](const model::Mutation& one) {
    return !has_views(one.table) || (names_only_rows(one) && current->keeps_inline(one.table->generation));
  };
  if (foundation_.cluster() == nullptr && std::ranges::all_of(mutations, is_kept_inline))
    return foundation_.backend.write(mutations, options, std::move(done));
  spawn([copy = model::MutationsCopy(mutations), options, answer = std::move(done)](Loop& loop) mutable {
    return loop.writes.write(std::move(copy), options, std::move(answer));
  });
}

void Keeper::update(model::Update& update, Completion<> done) {
  // A batch that reads one table may write others too.
  const bool is_of_one_table = update.kind == model::WriteOptions::Kind::kSimple || update.serial_consistency;
  if (is_of_one_table ? std::ranges::none_of(update.reads, has_views, &model::Read::table)
                      : plans()->all().empty())
    return foundation_.backend.update(update, std::move(done));
  spawn([&update, answer = std::move(done)](Loop& loop) mutable {
    return loop.writes.update(update, std::move(answer));
  });
}

void Keeper::restore(replica::Patch patch, FollowedWrites::Merge merge, Completion<> done) {
  spawn([all = std::move(patch), store = std::move(merge)](
            Loop& loop) mutable { return loop.writes.restore(std::move(all), std::move(store)); },
        std::move(done));
}

void Keeper::verify(schema::Generation view, Bytes position, Completion<Verified> done) {
  spawn<Verified>([current = plans(), view, from = std::move(position)](
                      Loop& loop) { return verify_step(loop.tables, current, view, from); },
                  std::move(done));
}

void Keeper::send(std::vector<cluster::Receipt> receipts) {
  if (cluster::Cluster* cluster = foundation_.cluster()) return cluster->send_receipts(std::move(receipts));
  cluster::wire::Receipts own;
  for (const cluster::Receipt& receipt : receipts)
    receipt.is_done ? own.add_done(receipt.id) : own.add_in_hand(receipt.id);
  take(std::move(own));
}

void Keeper::take(cluster::wire::Receipts receipts) {
  loops_.front().tables.runtime.host.post([this, taken = std::move(receipts)] { sweeper_->take(taken); });
}

}  // namespace sibila::views

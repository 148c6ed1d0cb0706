#include "replica/range_import.h"

#include "base/worker.h"
#include "replica/soundness.h"
#include "store/segment/run_writer.h"

namespace sibila::replica {
namespace {

Failure malformed_chunk() {
  return fail(ErrorCode::kProtocol, "The rows from another node are malformed, or out of order");
}

}  // namespace

RangeImport::RangeImport(store::Store& store, schema::Generation table, model::TokenRange tokens, Seconds now)
    : store_(store), table_(table), tokens_(tokens), run_(store.make_run_writer(now)) {}

RangeImport::~RangeImport() = default;

Result<> RangeImport::add(const schema::Table& table, const Chunk& chunk) {
  const BytesView entries = chunk.entries;
  std::size_t taken = 0;
  for (const Chunk::Page& page : chunk.pages) {
    if (page.place < taken || page.place > entries.size()) return malformed_chunk();
    TRY(add_entries(table, entries.substr(taken, page.place - taken)));
    TRY(add_page(table, page.bytes));
    taken = page.place;
    give_way();
  }
  return add_entries(table, entries.substr(taken));
}

Result<> RangeImport::finish() {
  store::RunPtr run = TRY(run_->finish());
  return run ? store_.add_run(table_, std::move(run)) : Result<>();
}

Result<> RangeImport::enter_partition(const store::Key& key) {
  const auto order = compare_partitions(key, partition_.key());
  if (order < 0 || !tokens_.contains(key.token)) return malformed_chunk();
  if (order > 0) partition_ = key.with({});
  return {};
}

Result<> RangeImport::add_entries(const schema::Table& table, BytesView entries) {
  for (store::BatchReader all(entries); !all.rest().empty();) {
    give_way();
    const BytesView entry = all.take_partition();
    if (!all.ok() || all.table() != table_) return malformed_chunk();
    TRY(check_partition(table, entry));
    store::BatchReader reader(entry);
    SIBILA_CHECK(reader.next_partition());
    const store::Key partition = reader.key();
    TRY(enter_partition(partition));
    for (store::Change change; reader.next_change(change);) TRY(add_change(partition, change));
  }
  return {};
}

Result<> RangeImport::add_change(const store::Key& partition, const store::Change& change) {
  const store::Key key = partition.with(change.suffix);
  if (change.kind == store::Change::Kind::kDeletion) {
    if (key < end_of_last_deletion_.key()) return malformed_chunk();
    end_of_last_deletion_ = partition.with(change.end);
    return run_->add_deletion({store::Position(key), Bytes(change.end), change.deletion});
  }
  TRY(decode_record(change.record, record_));
  // A chunk that starts among a row's elements repeats the row's record, if that has only the key as written.
  if (key <= last_row_.key()) return record_.empty() ? Result<>() : malformed_chunk();
  last_row_ = key;
  return run_->add_row(key, record_);
}

Result<> RangeImport::add_page(const schema::Table& table, BytesView bytes) {
  const store::PagePtr page = store::Page::parse_bare(bytes);
  if (!page) return malformed_chunk();
  TRY(check_page(table, *page));
  const std::optional<store::WholePage> whole = store::WholePage::of(*page);
  store::StringRoom partition;
  store::StringRoom suffix;
  const store::Key first = page->partition(0, partition).with(page->suffix(0, suffix));
  if (!whole || first <= last_row_.key()) return malformed_chunk();
  TRY(enter_partition(first));
  TRY(enter_partition(whole->last_key()));
  last_row_ = whole->last_key();
  return run_->add_page(*whole);
}

}  // namespace sibila::replica

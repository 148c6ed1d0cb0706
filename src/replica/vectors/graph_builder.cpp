#include "replica/vectors/graph_builder.h"

#include <algorithm>
#include <array>

namespace sibila::replica {
namespace {

constexpr std::size_t kMostReportedRows = 256;
/// While it finds nothing stale, the sweep checks 2 million rows a day.
constexpr std::size_t kRowsInIdleSweep = 256;
constexpr Timestamp kIdleSweepInterval = 10 * kMicrosPerSecond;
/// An index pushes graphs that are in use out of memory at most this often, and meanwhile its rows wait. Or
/// indexes that do not fit together would load a graph for each write.
constexpr Timestamp kEvictionInterval = 30 * kMicrosPerSecond;
/// The sweep keeps going while more than one row in this many is stale.
constexpr std::size_t kRowsSweptForStaleOne = 8;

}  // namespace

void GraphBuilder::report(SearchReport report) {
  const std::lock_guard lock(mutex_);
  SearchReport& kept = reports_[report.index];
  if (kept.stale_rows.size() < kMostReportedRows)
    std::ranges::move(report.stale_rows, std::back_inserter(kept.stale_rows));
  if (!report.graphs_on_disk.empty()) kept.graphs_on_disk = std::move(report.graphs_on_disk);
}

void GraphBuilder::sweep_all(const Catalog& catalog) {
  for (const auto& [generation, table] : catalog.tables)
    progress_[generation] = {.rows_to_sweep = SIZE_MAX / 2};
}

Result<bool> GraphBuilder::step(const Catalog& catalog) {
  const auto is_retired = [&](const auto& entry) { return catalog.find(entry.first) == nullptr; };
  std::erase_if(progress_, is_retired);
  cache_.forget_if([&](GraphCache::Key key) { return catalog.find(key.index) == nullptr; });
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(reports_, is_retired);
  }
  bool has_worked = false;
  Result<> status;
  for (const auto& [generation, table] : catalog.tables) {
    const auto index = std::ranges::find(table->indexes, generation, &schema::Index::generation);
    if (index == table->indexes.end() || !has_graphs(*table, *index) || !catalog.is_built(generation))
      continue;
    // One that fails holds up no other.
    const Result<bool> worked = step_index(*table, *index);
    if (!worked) status = Failure(worked.error());
    has_worked = has_worked || worked.value_or(false);
  }
  if (!has_worked) TRY(status);
  return has_worked;
}

Result<bool> GraphBuilder::step_index(const schema::Table& table, const schema::Index& index) {
  std::unique_lock lock(mutex_);
  const SearchReport report = std::exchange(reports_[index.generation], {});
  lock.unlock();
  // It counts only once the edit is stored.
  Progress progress = progress_[index.generation];
  if (const Timestamp now = clock_.now(); std::abs(now - progress.swept_idly_at) >= kIdleSweepInterval) {
    if (std::exchange(progress.swept_idly_at, now) != 0) progress.rows_to_sweep += kRowsInIdleSweep;
  }
  const bool was_past_start = !progress.next_waiting.empty();

  GraphEdit edit(store_, cache_, table, index);
  TRY(edit.open(clock_.now_seconds()));
  TRY(load_graphs(edit, report.graphs_on_disk));
  const bool must_evict = must_evict_to_add(index.generation, edit.headers());
  if (must_evict && std::abs(clock_.now() - progress.evicted_at) < kEvictionInterval) return false;
  std::ranges::copy(report.stale_rows, std::back_inserter(progress.stale_rows));
  progress.stale_rows.resize(std::min(progress.stale_rows.size(), kMostReportedRows));
  // An edit does one of these. They take turns, so that a flood of writes holds up neither of the others.
  constexpr std::array kJobs{take_waiting, sweep, drain_graph};
  for (std::size_t tried = 0; tried < kJobs.size() && !edit.has_begun(); ++tried)
    TRY(kJobs[progress.turn++ % kJobs.size()](edit, progress));
  TRY(edit.commit());
  if (must_evict && !must_evict_to_add(index.generation, edit.headers())) progress.evicted_at = clock_.now();
  progress_[index.generation] = std::move(progress);
  return edit.has_begun() || was_past_start;
}

bool GraphBuilder::must_evict_to_add(schema::Generation index, std::span<const GraphHeader> graphs) const {
  return !graphs.empty() && !cache_.peek({index, graphs.back().id}) &&
         !cache_.has_room_for(graphs.back().bytes);
}

Result<> GraphBuilder::load_graphs(GraphEdit& edit, std::span<const GraphId> wanted) {
  for (const GraphHeader& header : edit.headers()) {
    if (std::ranges::count(wanted, header.id) > 0 && cache_.has_room_for(header.bytes))
      TRY(edit.load(header));
  }
  return {};
}

Result<> GraphBuilder::take_waiting(GraphEdit& edit, Progress& progress) {
  const auto take = [&](BytesView row) -> Result<bool> {
    if (edit.is_full()) {
      progress.next_waiting = row;
      return false;
    }
    TRY(edit.take_waiting(row));
    ++progress.rows_to_sweep;
    return true;
  };
  return edit.reader().visit_waiting(std::exchange(progress.next_waiting, {}), take);
}

Result<> GraphBuilder::sweep(GraphEdit& edit, Progress& progress) {
  const auto check = [&](BytesView row) -> Result<> {
    if (TRY(edit.refresh(row))) progress.rows_to_sweep += kRowsSweptForStaleOne;
    return {};
  };
  for (; !progress.stale_rows.empty() && !edit.is_full(); progress.stale_rows.pop_back())
    TRY(check(progress.stale_rows.back()));
  if (progress.rows_to_sweep == 0) return {};
  TRY(edit.reader().visit_located(std::exchange(progress.next_swept, {}), [&](BytesView row) -> Result<bool> {
    if (progress.rows_to_sweep == 0 || edit.is_full()) {
      progress.next_swept = row;
      return false;
    }
    --progress.rows_to_sweep;
    TRY(check(row));
    return true;
  }));
  if (progress.next_swept.empty()) progress.rows_to_sweep = 0;
  return {};
}

Result<> GraphBuilder::drain_graph(GraphEdit& edit, Progress& progress) {
  const auto drained = std::ranges::find_if(edit.headers(), GraphEdit::is_mostly_removed);
  if (drained == edit.headers().end()) return {};
  const GraphId graph = drained->id;
  Location& next = progress.next_moved;
  if (next.graph != graph) next = {graph};
  bool has_more = false;
  const auto move = [&](const NodeEntry& entry) -> Result<bool> {
    next.node = entry.node;
    has_more = edit.is_full();
    if (!has_more && !entry.row.empty()) TRY(edit.move_from(graph, entry.row));
    return !has_more;
  };
  TRY(edit.reader().visit_nodes(graph, next.node, edit.quantizer().code_size(), move));
  if (!has_more) edit.drop_graph(graph);
  return {};
}

}  // namespace sibila::replica

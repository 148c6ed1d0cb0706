#include "store/compaction/compactor.h"

#include "store/compaction/rewriter.h"
#include "store/damage/damage.h"

namespace sibila::store {
namespace {

constexpr std::size_t kMostRuns = 48;
constexpr Timestamp kIdleAfter = 20 * kMicrosPerSecond;
constexpr Timestamp kShortestRetry = 2 * kMicrosPerSecond;
constexpr Timestamp kLongestRetry = 120 * kMicrosPerSecond;

/// What is left of an input once the partitions before `reached` have been rewritten. Null if nothing is.
RunPtr rest_of(const Run& run, const std::optional<Position>& reached) {
  if (!reached) return nullptr;
  Run rest{.id = run.id, .from = Position(std::max(run.from.key(), reached->key()))};
  std::ranges::copy_if(run.segments, std::back_inserter(rest.segments),
                       [&](const SegmentPtr& segment) { return segment->last.key() >= reached->key(); });
  return rest.segments.empty() ? nullptr : std::make_shared<const Run>(std::move(rest));
}

void append_to_run(Runs& runs, std::uint64_t id, SegmentPtr segment) {
  const auto found = std::ranges::find(runs, id, &Run::id);
  Run grown = found != runs.end() ? **found : Run{.id = id};
  grown.segments.push_back(std::move(segment));
  (found != runs.end() ? *found : runs.emplace_back()) = std::make_shared<const Run>(std::move(grown));
}

/// `part` is one segment of one of the runs. Without a replacement it just goes.
void replace_segment(Runs& runs, const Run& part, const SegmentPtr& replacement) {
  const auto found = std::ranges::find(runs, part.id, &Run::id);
  Run changed = **found;
  std::ranges::replace(changed.segments, part.segments.front(), replacement);
  std::erase(changed.segments, nullptr);
  *found = changed.segments.empty() ? nullptr : std::make_shared<const Run>(std::move(changed));
  std::erase(runs, nullptr);
}

bool has_partitions_in(const Segment& segment, std::span<const model::TokenRange> ranges) {
  return model::overlaps_any({segment.first.token, segment.last.token}, ranges);
}

}  // namespace

class Compactor::Claim {
 public:
  /// The caller holds the mutex, and the table is free.
  Claim(Compactor& compactor, Table& table) : compactor_(compactor), table_(table) {
    table.is_claimed = true;
  }
  ~Claim() {
    const std::lock_guard lock(compactor_.mutex_);
    table_.is_claimed = false;
    table_.progress.reset();
    table_.is_held_up = is_held_up;
    compactor_.released_.notify_all();
  }
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

  Table& table() const { return table_; }

  bool is_held_up = false;

 private:
  Compactor& compactor_;
  Table& table_;
};

std::vector<Compaction> Compactor::at_work() const {
  std::vector<Compaction> all;
  const std::lock_guard lock(mutex_);
  for (const auto& [id, table] : tables_) {
    if (table.progress) all.push_back(*table.progress);
  }
  return all;
}

void Compactor::note_progress(TableId id, const Job& job, const Runs& left) {
  Compaction progress{.table = id, .id = job.output, .started_at = job.started_at, .bytes = job.bytes};
  for (const RunPtr& run : left) {
    progress.bytes_left += run->bytes();
    progress.segments_left += run->segments.size();
  }
  const std::lock_guard lock(mutex_);
  tables_[id].progress = progress;
}

void Compactor::note_flushed(TableId table) {
  const std::lock_guard lock(mutex_);
  tables_[table].flushed_at = clock_.now();
}

bool Compactor::is_behind() {
  const VersionPtr version = versions_.current();
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(version->tables, [&](const auto& table) {
    return table.second->size() > kMostRuns && !tables_[table.first].is_held_up;
  });
}

Result<bool> Compactor::step(Idleness idleness) {
  std::vector<TableId> ids;
  {
    const VersionPtr version = versions_.current();
    const std::lock_guard lock(mutex_);
    std::erase_if(tables_, [&](const auto& table) {
      return !table.second.is_claimed && !version->tables.contains(table.first);
    });
    for (const auto& [id, runs] : version->tables) ids.push_back(id);
    std::ranges::rotate(ids, std::ranges::upper_bound(ids, last_stepped_));
  }
  const Timestamp now = clock_.now();
  const bool is_asked = idleness == Idleness::kIdle;
  for (const TableId id : ids) {
    std::unique_lock lock(mutex_);
    if (is_asked) released_.wait(lock, [&] { return !tables_[id].is_claimed; });
    Table& table = tables_[id];
    // Each time is also checked against a clock that has gone back.
    const bool must_wait = now < table.next_try_at && table.next_try_at <= now + kLongestRetry;
    if (table.is_claimed) continue;
    const bool is_idle = is_asked || std::abs(now - table.flushed_at) >= kIdleAfter;
    last_stepped_ = id;
    Claim claim(*this, table);
    lock.unlock();
    const bool samples_now = is_asked || table.garbage.is_due(now, ids.size());
    Result<bool> worked = step_table(id, table, {is_idle, samples_now, must_wait && !is_asked});
    claim.is_held_up = !worked.value_or(false);
    if (!worked) {
      table.jobs.clear();
      table.retry_interval = std::clamp(2 * table.retry_interval, kShortestRetry, kLongestRetry);
      table.next_try_at = clock_.now() + table.retry_interval;
    } else if (*worked) {
      table.retry_interval = 0;
    }
    if (worked.value_or(true)) return worked;
  }
  return false;
}

Result<bool> Compactor::step_table(TableId id, Table& table, Occasion occasion) {
  const std::optional<Retention> retention = retention_of_(id);
  if (!retention) {
    versions_.change([&](Version& version) { version.tables.erase(id); });
    return true;
  }
  if (table.jobs.empty() && drop_purgeable_segments(id, *retention)) return true;
  if (occasion.only_drops) return false;

  const Runs free = free_runs(*versions_.current(), id, table);
  const bool waits_for_load = retention->is_loading && free.size() < kMostRuns;
  const Runs tier = waits_for_load ? Runs() : choose_tier(free, limits_);
  if (std::optional<Job> merge = tier.empty() ? std::nullopt : std::optional(make_job(id, tier));
      merge && fits(*merge)) {
    table.jobs.push_back(*std::move(merge));
  } else if (table.jobs.empty() && occasion.samples && !retention->is_loading) {
    if (std::optional<Job> job = TRY(find_garbage(id, table, *retention, occasion.is_idle)))
      table.jobs.push_back(*std::move(job));
  }
  if (table.jobs.empty()) return false;

  const auto job = std::ranges::min_element(table.jobs, {}, &Job::bytes);
  if (!fits(*job)) {
    table.jobs.erase(job);
    table.garbage.repeat_at(clock_.now() + kShortestRetry);
    return false;
  }
  if (TRY(advance(id, *job, *retention))) table.jobs.erase(job);
  return true;
}

// A step that is sure to fail would only take the room that the log needs.
bool Compactor::fits(const Job& job) const {
  return files_.disk().space().free >= std::min(job.bytes - job.expected_gain, job.largest_step);
}

bool Compactor::drop_purgeable_segments(TableId id, const Retention& retention) {
  Snapshot present = whole();
  for (const RunPtr& run : present.version->runs_of(id)) {
    const std::vector<SegmentPtr> purgeable = find_purgeable_segments(present, id, run, retention);
    if (purgeable.empty()) continue;
    Run rest = *run;
    std::erase_if(rest.segments,
                  [&](const SegmentPtr& each) { return std::ranges::count(purgeable, each) != 0; });
    versions_.change([&](Version& version) {
      VersionSet::change_runs(version, id, [&](Runs& runs) {
        std::erase(runs, run);
        if (!rest.segments.empty()) runs.push_back(std::make_shared<const Run>(rest));
      });
    });
    versions_.note_replaced(run->bytes() - rest.bytes());
    return true;
  }
  return false;
}

Runs Compactor::free_runs(const Version& version, TableId id, const Table& table) const {
  Runs free;
  const std::shared_ptr<const Runs> aside = table.aside.lock();
  for (const RunPtr& run : version.runs_of(id)) {
    if (aside && std::ranges::count(*aside, run->id, &Run::id) != 0) continue;
    const auto has_run = [&](const Job& job) {
      return job.output == run->id || std::ranges::count(job.inputs, run->id) != 0;
    };
    const auto is_damaged = [&](const SegmentPtr& segment) { return files_.is_damaged(*segment); };
    if (std::ranges::none_of(table.jobs, has_run) && std::ranges::none_of(run->segments, is_damaged))
      free.push_back(run);
  }
  return free;
}

Compactor::Job Compactor::make_job(TableId id, const Runs& inputs) {
  Job job{.output = versions_.take_number(),
          .started_at = clock_.now(),
          .segment_size = segment_size_for(versions_.current()->runs_of(id), limits_)};
  for (const RunPtr& run : inputs) {
    job.inputs.push_back(run->id);
    job.bytes += run->bytes();
    // A step cannot end inside a partition, and a huge one shows as a huge segment.
    const std::uint64_t largest = std::ranges::max(run->segments, {}, &Segment::bytes)->bytes;
    if (largest > 2 * job.segment_size) job.largest_step += largest;
  }
  job.largest_step += job.segment_size;
  return job;
}

Result<std::optional<Compactor::Job>> Compactor::find_garbage(TableId id, Table& table,
                                                              const Retention& retention, bool is_idle) {
  Snapshot present = whole();
  const std::optional<GarbageSearch::Found> found = TRY(table.garbage.run(
      present, id, free_runs(*present.version, id, table), retention, is_idle, clock_.now()));
  if (!found) return std::nullopt;
  Job job = make_job(id, found->inputs);
  job.expected_gain = static_cast<std::uint64_t>(found->share * static_cast<double>(job.bytes));
  return job;
}

Result<bool> Compactor::advance(TableId id, const Job& job, const Retention& retention) {
  const auto is_input = [&](const RunPtr& run) { return std::ranges::count(job.inputs, run->id) != 0; };
  Snapshot present = whole();
  Runs runs;
  std::ranges::copy_if(present.version->runs_of(id), std::back_inserter(runs), is_input);
  note_progress(id, job, runs);
  Snapshot inputs = snapshot_of(files_, id, std::move(runs));
  const Rewriter::Task task{.table = id, .retention = retention, .is_cancelled = &is_cancelled};
  Rewriter rewriter(inputs, present, task);
  SegmentWriter writer(files_, versions_.take_number(), limits_.pages, Codec::kZstd, retention.expired);
  TRY(rewriter.open());
  TRY(rewriter.write_some(writer, job.segment_size));
  const SegmentPtr written = TRY(writer.finish());

  versions_.change([&](Version& version) {
    VersionSet::change_runs(version, id, [&](Runs& all) {
      for (RunPtr& run : all) {
        if (!is_input(run)) continue;
        const std::uint64_t before = run->bytes();
        run = rest_of(*run, rewriter.next_partition());
        versions_.note_replaced(before - (run ? run->bytes() : 0));
      }
      std::erase(all, nullptr);
      if (written) append_to_run(all, job.output, written);
    });
  });
  return !rewriter.next_partition();
}

Result<> Compactor::merge_all(TableId id) {
  const std::unique_ptr<Claim> claim = take_over(id);
  Runs inputs;
  std::ranges::copy(versions_.current()->runs_of(id), std::back_inserter(inputs));
  if (inputs.empty()) return {};
  const Job job = make_job(id, std::exchange(inputs, {}));
  for (bool is_finished = false; !is_finished;) {
    const std::optional<Retention> retention = retention_of_(id);
    if (!retention) break;
    is_finished = TRY(advance(id, job, *retention));
    TRY(versions_.commit());
  }
  return {};
}

// A segment at a time, and with no merging, so that its other pages are copied as they are.
Result<> Compactor::drop_ranges(TableId id, std::span<const model::TokenRange> ranges) {
  const std::unique_ptr<Claim> claim = take_over(id);
  std::deque<Run> affected;
  for (const VersionPtr version = versions_.current(); const RunPtr& run : version->runs_of(id)) {
    for (const SegmentPtr& segment : run->segments) {
      if (has_partitions_in(*segment, ranges)) affected.push_back({run->id, run->from, {segment}});
    }
  }
  for (; !affected.empty(); affected.pop_front()) {
    const std::optional<Retention> retention = retention_of_(id);
    if (!retention) break;
    const Run& part = affected.front();
    const SegmentPtr trimmed = TRY(trim(id, part, *retention, ranges));
    versions_.change([&](Version& version) {
      VersionSet::change_runs(version, id, [&](Runs& runs) { replace_segment(runs, part, trimmed); });
    });
    versions_.note_replaced(part.bytes());
    TRY(versions_.commit());
  }
  return {};
}

Result<SegmentPtr> Compactor::trim(TableId id, const Run& part, const Retention& retention,
                                   std::span<const model::TokenRange> dropped) {
  Snapshot present = whole();
  Snapshot inputs = snapshot_of(files_, id, {std::make_shared<const Run>(part)});
  const Rewriter::Task task{
      id, {.table = retention.table, .expired = retention.expired}, dropped, &is_cancelled};
  Rewriter rewriter(inputs, present, task);
  SegmentWriter writer(files_, versions_.take_number(), limits_.pages, part.segments.front()->codec,
                       retention.expired);
  TRY(rewriter.open());
  TRY(rewriter.write_some(writer, std::numeric_limits<std::uint64_t>::max()));
  return writer.finish();
}

std::unique_ptr<Compactor::Claim> Compactor::take_over(TableId id) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return !tables_[id].is_claimed; });
  Table& table = tables_[id];
  table.is_held_up = true;
  table.jobs.clear();
  return std::make_unique<Claim>(*this, table);
}

std::shared_ptr<const Runs> Compactor::set_aside(TableId id) {
  const std::unique_ptr<Claim> claim = take_over(id);
  const VersionPtr version = versions_.current();
  const std::span<const RunPtr> runs = version->runs_of(id);
  auto aside = std::make_shared<const Runs>(runs.begin(), runs.end());
  claim->table().aside = aside;
  return aside;
}

// All the runs change in one step. Otherwise a tombstone could go before what it hides.
Result<> Compactor::excise(TableId id, const Runs& aside, std::span<const model::TokenRange> tokens) {
  const std::unique_ptr<Claim> claim = take_over(id);
  const std::optional<Retention> retention = retention_of_(id);
  if (!retention) return {};
  const VersionPtr version = versions_.current();
  const std::span<const RunPtr> present = version->runs_of(id);
  Runs remade;
  for (const RunPtr& old : aside) {
    const auto run = std::ranges::find(present, old->id, &Run::id);
    if (run == present.end() || (*run)->from.key() != old->from.key())
      return fail(ErrorCode::kIo, "The table was rewritten meanwhile");
    Run rest{.id = old->id, .from = old->from};
    for (SegmentPtr segment : (*run)->segments) {
      if (has_partitions_in(*segment, tokens)) {
        SegmentWriter writer(files_, versions_.take_number(), limits_.pages, Codec::kZstd,
                             retention->expired);
        TRY(salvage(files_, *segment, tokens, writer));
        segment = TRY(writer.finish());
      }
      if (segment) rest.segments.push_back(std::move(segment));
    }
    if (!rest.segments.empty()) remade.push_back(std::make_shared<const Run>(std::move(rest)));
  }
  versions_.change([&](Version& next) {
    VersionSet::change_runs(next, id, [&](Runs& all) {
      std::erase_if(all,
                    [&](const RunPtr& run) { return std::ranges::count(aside, run->id, &Run::id) != 0; });
      all.insert(all.end(), remade.begin(), remade.end());
    });
  });
  return {};
}

}  // namespace sibila::store

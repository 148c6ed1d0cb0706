#include "tools/copy/copy.h"

#include <atomic>
#include <deque>

#include "base/plural.h"
#include "tools/copy/schema.h"
#include "tools/copy/state.h"
#include "tools/copy/writer.h"
#include "tools/display.h"
#include "tools/progress.h"
#include "tools/retry.h"

namespace sibila::tools::copy {
namespace {

struct TableCopy {
  Readable source;
  std::unique_ptr<TableWriter> writer;
  std::atomic<std::uint64_t> rows = 0;
  std::atomic<std::uint64_t> rows_without_cells = 0;
};

class DataCopier {
 public:
  DataCopier(const Side& to, std::deque<TableCopy>& tables, State& state)
      : to_(to), tables_(tables), state_(state), progress_("Copying", steps_left()) {}

  Result<> run(std::size_t jobs, std::ostream& out) {
    if (const auto saved = state_.saved_before()) outwait_earlier_copy(*saved, out);
    out.flush();
    return for_each_range(tables_.size(), jobs, std::bind_front(&DataCopier::copy_range, this),
                          [this] { return state_.save(); });
  }

 private:
  /// It saved at every tick, so it sent nothing long after its last save.
  void outwait_earlier_copy(std::filesystem::file_time_type saved, std::ostream& out) {
    using std::chrono::milliseconds;
    const auto since = std::chrono::floor<milliseconds>(std::chrono::file_clock::now() - saved);
    const milliseconds wait = to_.timeout + kTick - std::max(since, milliseconds(0));
    quiet_at_ += wait;
    const auto reads_first = [](const TableCopy& copy) { return copy.writer->reads_first(); };
    if (wait > milliseconds(0) && std::ranges::any_of(tables_, reads_first)) {
      out << fmt::format("Counters and lists wait {} s, for the last writes of the earlier copy\n",
                         std::chrono::ceil<std::chrono::seconds>(wait).count());
    }
  }

  std::uint64_t steps_left() const {
    std::uint64_t steps = 0;
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      for (std::size_t range = 0; range < kRangesInTable; ++range)
        steps += TokenRange::kSteps - TokenRange::numbered(range).steps_before(state_.position(table, range));
    }
    return steps;
  }

  Result<> copy_range(std::size_t table, std::size_t number, const std::stop_token& stop) {
    State::Position position = state_.position(table, number);
    if (!position) return {};
    TableCopy& copy = tables_[table];
    if (copy.writer->reads_first()) std::this_thread::sleep_until(quiet_at_);
    const TokenRange range = TokenRange::numbered(number);
    RangeReader reader(copy.source, {*position, range.last});
    while (position && !stop.stop_requested()) {
      const Page page = TRY(reader.next());
      TRY(write(copy, page));
      const std::uint64_t steps = range.steps_before(position);
      // The page may end inside a partition, which a resumed copy takes from its start.
      if (!page.entries.empty()) position = page.entries.back().token;
      if (reader.is_done()) position.reset();
      state_.advance(table, number, position);
      progress_.advance(page.rows.size(), range.steps_before(position) - steps);
    }
    return {};
  }

  Result<> write(TableCopy& copy, const Page& page) const {
    const Result<> written =
        with_retries([&] { return copy.writer->write(page); },
                     copy.writer->reads_first() ? to_.timeout : std::chrono::milliseconds());
    if (!written) {
      return fail(written.error().code, "Cannot write to {}: {}", qualified(to_, copy.source.table.name),
                  written.error().message);
    }
    copy.rows += page.rows.size();
    copy.rows_without_cells +=
        std::ranges::count_if(page.entries, [](const Entry& entry) { return entry.cells.empty(); });
    return {};
  }

  const Side& to_;
  std::deque<TableCopy>& tables_;
  State& state_;
  Progress progress_;
  /// From when no request of an earlier copy can take effect.
  std::chrono::steady_clock::time_point quiet_at_ = std::chrono::steady_clock::now();
};

void report_copy(const std::deque<TableCopy>& tables, std::size_t left_out, std::ostream& out) {
  std::uint64_t rows = 0;
  for (const TableCopy& copy : tables) {
    const Table& table = copy.source.table;
    rows += copy.rows;
    out << fmt::format("{}: {}", printable(table.name), count_of(copy.rows.load(), "row"));
    if (copy.rows_without_cells > 0 && !copy.source.find_row) {
      out << fmt::format("; {} with only a key, whose TTL was not read, {}", copy.rows_without_cells.load(),
                         table.default_ttl == 0 ? "will not expire" : "got the table's default");
    }
    out << '\n';
  }
  out << fmt::format("Copied. Tables: {}, rows: {}{}\n", tables.size(), rows,
                     left_out == 0 ? "" : fmt::format(", left out of the schema: {} (see above)", left_out));
}

}  // namespace

Result<> copy_keyspace(const Side& from, const Side& to, const Settings& settings, std::ostream& out) {
  const Pairing catalogs = TRY(Pairing::read(from, to, settings));
  const std::size_t left_out = TRY(copy_schema(from, to, catalogs, settings, out));
  const Catalog destination = TRY(Catalog::read(to, catalogs.source.table_names(settings.tables)));
  std::deque<TableCopy> tables;
  std::vector<std::string> keys;
  for (const auto& [name, table] : catalogs.source.tables) {
    if (!destination.tables.contains(name))
      return invalid("The destination has not created the table {}", qualified(to, name));
    // By ids, so that a table which has been dropped and made again is copied afresh.
    keys.push_back(table.id + ">" + destination.tables.at(name).id);
    tables.emplace_back(
        TRY(Readable::prepare(from, table, settings)),
        TRY(table.has_counters() ? prepare_counter_writer(to, table) : prepare_cell_writer(to, table)));
  }
  State state(settings.state_file, std::move(keys));
  TRY(state.open());
  if (state.saved_before()) out << "Resuming from " << settings.state_file.string() << '\n';
  if (const Result<> copied = DataCopier(to, tables, state).run(settings.jobs, out); !copied) {
    const bool is_saved = state.save().has_value();
    return fail(copied.error().code, "{}{}", copied.error().message,
                is_saved ? "\nThe copy is incomplete: run the same command again to resume it" : "");
  }
  TRY(state.remove());
  report_copy(tables, left_out + TRY(copy_vector_indexes(from, to, catalogs, out)), out);
  return {};
}

}  // namespace sibila::tools::copy

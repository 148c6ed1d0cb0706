#include "tools/changes/changes.h"

#include <thread>

#include "base/file.h"
#include "base/text.h"
#include "tools/output_file.h"
#include "tools/retry.h"
#include "tools/table_name.h"

namespace sibila::tools::changes {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr std::int32_t kRowsInPage = 1000;
constexpr auto kPauseWhenCaughtUp = 100ms;
constexpr auto kPauseAfterFailure = 500ms;
/// While nothing changes the position still moves on, and one that is not saved would grow too old.
constexpr auto kLongestUnsaved = 1s;

/// The columns that a line has as its members, unless they are null.
constexpr std::array<std::string_view, 11> kMembers{"id",         "kind",       "key",     "range",
                                                    "cells",      "write_time", "ttl",     "expires_at",
                                                    "generation", "repaired",   "position"};

Result<Prepared> prepare_select(Session& session, const Settings& settings) {
  std::vector<std::string> selected;
  for (const std::string_view name : kMembers) {
    const bool is_json = name == "key" || name == "range" || name == "cells";
    selected.push_back(is_json ? std::string(name) : fmt::format("to_json({})", name));
  }
  Result<Prepared> select =
      session.prepare(fmt::format("SELECT {}, kind, position, unreachable FROM system.changes "
                                  "WHERE keyspace_name = ? AND table_name = ? AND position > ?",
                                  join(selected)),
                      {.consistency = settings.consistency, .page_size = kRowsInPage});
  if (select || select.error().code != ErrorCode::kInvalid) return select;
  return invalid("This server has no change stream, which is Sibila's own. {}", select.error().message);
}

Result<std::string> line_of(const Row& row) {
  std::string line = "{";
  for (std::size_t i = 0; i < kMembers.size(); ++i) {
    const std::string json = TRY(row.get<std::optional<std::string>>(i)).value_or("null");
    if (json != "null") line += fmt::format(R"({}"{}": {})", line.size() > 1 ? ", " : "", kMembers[i], json);
  }
  return line + "}\n";
}

Result<std::string> first_position(const Settings& settings) {
  std::error_code unknown;
  if (!settings.position.empty() || settings.position_file.empty() ||
      std::filesystem::status(settings.position_file, unknown).type() ==
          std::filesystem::file_type::not_found)
    return settings.position;
  const std::string saved = TRY(read_file(settings.position_file));
  return std::string(trim(saved));
}

class Printer {
 public:
  Printer(Session& session, const Settings& settings, std::ostream& lines, std::ostream& notes)
      : session_(session), settings_(settings), lines_(lines), notes_(notes) {}

  Result<> run(const std::atomic<bool>& stops) {
    position_ = TRY(first_position(settings_));
    const TableName table = TRY(find_table(session_, settings_.table));
    const Prepared select = TRY(prepare_select(session_, settings_));
    const auto read_page = [&] {
      return session_.execute(select.bind(table.keyspace, table.table, position_));
    };
    while (!stops) {
      const Result<Rows> page = settings_.follows ? read_page() : with_retries(read_page);
      if (!page && settings_.follows && may_pass(page.error())) {
        note_trouble(fmt::format("Trying again. {}", page.error().message));
        std::this_thread::sleep_for(kPauseAfterFailure);
        continue;
      }
      if (!TRY(print(TRY(page)))) continue;
      if (!settings_.follows) break;
      std::this_thread::sleep_for(kPauseWhenCaughtUp);
    }
    if (position_.empty()) return {};
    if (settings_.position_file.empty()) notes_ << "To go on from here: --from " << position_ << '\n';
    return save_position();
  }

 private:
  /// Says whether it has caught up.
  Result<bool> print(const Rows& page) {
    bool has_caught_up = false;
    bool has_printed = false;
    for (const Row row : page) {
      position_ = TRY(row.get<std::string>("position"));
      has_caught_up = TRY(row.get<std::string>("kind")) == "caught_up";
      if (has_caught_up) {
        const auto absent = TRY(row.get<std::optional<std::string>>("unreachable"));
        note_trouble(
            absent ? fmt::format("Changes that only {} has will come once it can be reached", *absent) : "");
      } else {
        lines_ << TRY(line_of(row));
        has_printed = true;
      }
    }
    if (!lines_.flush()) return fail(ErrorCode::kIo, "Cannot write the output");
    if (has_printed || Steady::now() - saved_at_ >= kLongestUnsaved) TRY(save_position());
    return has_caught_up;
  }

  Result<> save_position() {
    if (settings_.position_file.empty()) return {};
    saved_at_ = Steady::now();
    OutputFile file = TRY(OutputFile::create(settings_.position_file));
    TRY(file.write(position_ + '\n'));
    return file.finish();
  }

  /// Once, for as long as it stays the same.
  void note_trouble(const std::string& trouble) {
    if (std::exchange(trouble_, trouble) != trouble && !trouble.empty()) notes_ << trouble << '\n';
  }

  Session& session_;
  const Settings& settings_;
  std::ostream& lines_;
  std::ostream& notes_;
  std::string position_;
  std::string trouble_;
  Steady::time_point saved_at_;
};

}  // namespace

Result<> print_changes(Session& session, const Settings& settings, std::ostream& lines, std::ostream& notes,
                       const std::atomic<bool>& stops) {
  return Printer(session, settings, lines, notes).run(stops);
}

}  // namespace sibila::tools::changes

#include <atomic>
#include <cstdlib>
#include <mutex>

#include "tools/copy/describe.h"
#include "tools/copy/pairing.h"
#include "tools/display.h"
#include "tools/progress.h"
#include "types/literal.h"
#include "types/value.h"

namespace sibila::tools::copy {
namespace {

constexpr std::size_t kNamedDifferences = 10;

struct Differences {
  std::uint64_t count = 0;
  std::vector<std::string> first;

  void add(std::string text) {
    ++count;
    if (first.size() < kNamedDifferences) first.push_back(std::move(text));
  }

  void add(const Differences& later) {
    count += later.count - later.first.size();
    for (const std::string& text : later.first) add(text);
  }
};

/// One side's entries of a range, one by one.
class Cursor {
 public:
  Cursor(const Readable& source, TokenRange range) : reader_(source, range) {}

  /// Null after the last. It lasts until the next call.
  Result<const Entry*> peek() {
    for (; next_ == page_.entries.size(); next_ = 0) {
      if (reader_.is_done()) return nullptr;
      page_ = TRY(reader_.next());
      rows_read += page_.rows.size();
    }
    return &page_.entries[next_];
  }

  void skip() { ++next_; }
  const Page& page() const { return page_; }

  std::uint64_t rows_read = 0;

 private:
  RangeReader reader_;
  Page page_;
  std::size_t next_ = 0;
};

/// Walks one range of both sides in step.
class RangeComparison {
 public:
  RangeComparison(const Readable& from, const Readable& to, TokenRange range, std::int32_t tolerance)
      : from_(from),
        table_(from.table),
        knows_key_ttls_(from.find_row && to.find_row),
        tolerance_(tolerance),
        source_(from, range),
        destination_(to, range) {}

  /// Returns the source's rows.
  Result<std::uint64_t> run(Differences& differences, Progress& progress, const std::stop_token& stop) {
    for (std::uint64_t shown = 0; !stop.stop_requested();) {
      const Entry* ours = TRY(source_.peek());
      const Entry* theirs = TRY(destination_.peek());
      if (shown < source_.rows_read)
        progress.advance(source_.rows_read - std::exchange(shown, source_.rows_read));
      if (ours == nullptr && theirs == nullptr) break;
      const int order = theirs == nullptr ? -1 : ours == nullptr ? 1 : compare_keys(*ours, *theirs);
      const Page& page = (order <= 0 ? source_ : destination_).page();
      const Entry& entry = order <= 0 ? *ours : *theirs;
      const std::string fault = order == 0 ? compare_entries(*ours, *theirs)
                                           : judge_alone(page, entry, order < 0 ? "source" : "destination");
      if (!fault.empty())
        differences.add(
            fmt::format("{} where {}: {}", table_.name, describe_key(table_, page, entry), fault));
      if (order <= 0) source_.skip();
      if (order >= 0) destination_.skip();
    }
    return source_.rows_read;
  }

 private:
  /// In the order of a scan.
  int compare_keys(const Entry& a, const Entry& b) const {
    if (a.token != b.token) return a.token < b.token ? -1 : 1;
    const auto partition = [&](const Entry& entry) {
      return std::span(entry.key).first(table_.partition_size);
    };
    if (!std::ranges::equal(partition(a), partition(b)))
      return ring::compose_partition_key(partition(a)).compare(ring::compose_partition_key(partition(b)));
    if (a.is_static || b.is_static) return int{b.is_static} - int{a.is_static};
    for (std::size_t i = table_.partition_size; i < table_.key_size; ++i) {
      const int order = types::compare(source_.page().type_of(i), a.key[i], b.key[i]);
      if (order != 0) return (order < 0) == table_.columns[i].is_descending ? 1 : -1;
    }
    return 0;
  }

  static std::int64_t seconds_left(const Page& page, Stamp stamp) {
    return std::int64_t{stamp.ttl} - page.age_seconds();
  }

  bool expire_together(Stamp ours, Stamp theirs) const {
    if (ours.ttl == 0 || theirs.ttl == 0) return ours.ttl == theirs.ttl;
    return std::abs(seconds_left(source_.page(), ours) - seconds_left(destination_.page(), theirs)) <=
           tolerance_;
  }

  /// Whether its twin may have expired already.
  bool is_fading(const Page& page, Stamp stamp) const {
    return stamp.ttl != 0 && seconds_left(page, stamp) <= tolerance_;
  }

  std::string judge_alone(const Page& page, const Entry& entry, std::string_view side) const {
    const auto fades = [&](const Cell& cell) { return is_fading(page, cell.stamp); };
    if (entry.cells.empty() ? knows_key_ttls_ && is_fading(page, entry.marker)
                            : std::ranges::all_of(entry.cells, fades))
      return "";
    return fmt::format("{} only in the {}", entry.is_static ? "the static columns are" : "the row is", side);
  }

  /// Equal values may differ in their bytes: a tuple may leave out its last nulls.
  static bool is_same_value(const types::Type& type, BytesView a, BytesView b) {
    return a == b || (!type.is_native() && types::to_literal(type, a) == types::to_literal(type, b));
  }

  /// In the order of an entry's cells. A list's have no place that both sides know.
  int compare_places(const Cell& a, const Cell& b) const {
    if (a.column != b.column) return a.column < b.column ? -1 : 1;
    const Column::Form form = table_.columns[a.column].form;
    const types::Type& type = source_.page().type_of(a.column);
    if (form == Column::Form::kSet) return types::compare(*type.parts[0], a.value, b.value);
    if (form == Column::Form::kMap) return types::compare(*type.parts[0], a.key, b.key);
    return static_cast<int>(a.field) - static_cast<int>(b.field);
  }

  bool agree(const Cell& ours, const Cell& theirs) const {
    if (!is_same_value(value_type(table_, source_.page(), ours), ours.value, theirs.value)) return false;
    if (!from_.shows_times(table_.columns[ours.column])) return true;
    return ours.stamp.written == theirs.stamp.written && expire_together(ours.stamp, theirs.stamp);
  }

  /// The first difference; empty if there is none.
  std::string compare_entries(const Entry& ours, const Entry& theirs) const {
    if (!ours.cells.empty() || !theirs.cells.empty()) return compare_cells(ours.cells, theirs.cells);
    if (!knows_key_ttls_ || expire_together(ours.marker, theirs.marker)) return "";
    return fmt::format("the row has {} in the source, and {} in the destination", describe_ttl(ours.marker),
                       describe_ttl(theirs.marker));
  }

  std::string compare_cells(std::span<const Cell> ours, std::span<const Cell> theirs) const {
    while (!ours.empty() || !theirs.empty()) {
      const int order = theirs.empty() ? -1 : ours.empty() ? 1 : compare_places(ours[0], theirs[0]);
      const Cell* our = order <= 0 ? ours.data() : nullptr;
      const Cell* their = order >= 0 ? theirs.data() : nullptr;
      if (order == 0 && agree(*our, *their)) {
        ours = ours.subspan(1);
        theirs = theirs.subspan(1);
        continue;
      }
      const bool may_lack_twin = order != 0 || table_.columns[our->column].form == Column::Form::kList;
      if (may_lack_twin && our != nullptr && is_fading(source_.page(), our->stamp)) {
        ours = ours.subspan(1);
      } else if (may_lack_twin && their != nullptr && is_fading(destination_.page(), their->stamp)) {
        theirs = theirs.subspan(1);
      } else {
        return describe_difference(our, their);
      }
    }
    return "";
  }

  std::string describe_difference(const Cell* ours, const Cell* theirs) const {
    const auto content = [&](const Cursor& side, const Cell* cell) {
      return cell == nullptr ? "nothing" : describe_content(table_, side.page(), *cell);
    };
    return fmt::format("{} has {} in the source, and {} in the destination",
                       ours != nullptr ? describe_place(table_, source_.page(), *ours)
                                       : describe_place(table_, destination_.page(), *theirs),
                       content(source_, ours), content(destination_, theirs));
  }

  const Readable& from_;
  const Table& table_;
  bool knows_key_ttls_;
  std::int32_t tolerance_;
  Cursor source_;
  Cursor destination_;
};

}  // namespace

Result<> verify_keyspace(const Side& from, const Side& to, const Settings& settings, std::ostream& out) {
  const Pairing catalogs = TRY(Pairing::read(from, to, settings));
  if (!catalogs.destination.has_keyspace) {
    return invalid("The destination has no keyspace {}. --verify only compares: copy without it first",
                   to.keyspace);
  }
  Differences differences;
  std::vector<std::pair<Readable, Readable>> tables;
  for (const auto& [name, table] : catalogs.source.tables) {
    if (catalogs.destination.tables.contains(name)) {
      tables.emplace_back(TRY(Readable::prepare(from, table, settings)),
                          TRY(Readable::prepare(to, table, settings)));
    } else {
      differences.add(name + ": the table is only in the source");
    }
  }
  std::vector<Differences> by_range(tables.size() * kRangesInTable);
  std::atomic<std::uint64_t> rows = 0;
  Progress progress("Verifying", by_range.size());
  TRY(for_each_range(tables.size(), settings.jobs,
                     [&](std::size_t table, std::size_t range, const std::stop_token& stop) -> Result<> {
                       RangeComparison comparison(tables[table].first, tables[table].second,
                                                  TokenRange::numbered(range),
                                                  settings.ttl_tolerance_seconds);
                       rows += TRY(comparison.run(by_range[table * kRangesInTable + range], progress, stop));
                       progress.advance(0, 1);
                       return {};
                     }));
  progress.wipe();
  for (const Differences& found : by_range) differences.add(found);
  for (const std::string& text : differences.first) out << printable(text) << '\n';
  if (differences.count > 0) {
    return invalid("The sides differ. Rows and tables that differ: {}{}", differences.count,
                   differences.count > kNamedDifferences ? ", of which the first are above" : "");
  }
  out << fmt::format("The sides agree. Tables: {}, rows: {}\n", tables.size(), rows.load());
  return {};
}

}  // namespace sibila::tools::copy

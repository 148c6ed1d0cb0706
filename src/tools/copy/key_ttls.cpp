#include "tools/copy/key_ttls.h"

#include <cmath>

#include "session/access.h"
#include "tools/retry.h"

namespace sibila::tools::copy {
namespace {

/// The last second that every server takes as the time of a read. A row that is there then is taken to stay.
constexpr Seconds kHorizon = std::numeric_limits<std::int32_t>::max() - 1;

/// For a row's TTL, which is above `there_after` and at most `gone_after`.
struct Search {
  Entry* entry;
  Seconds there_after;
  Seconds gone_after;

  /// The geometric middle, since most TTLs are far nearer than the horizon.
  Seconds middle() const {
    const double mean = std::sqrt(static_cast<double>(there_after + 1) * static_cast<double>(gone_after));
    return std::clamp(static_cast<Seconds>(mean), there_after + 1, gone_after - 1);
  }
};

class KeyTtlFinder {
 public:
  explicit KeyTtlFinder(const Readable& source) : source_(source) {}

  Result<> run(std::span<Entry> entries) {
    for (Entry& entry : entries) {
      if (!entry.cells.empty()) continue;
      entry.marker.ttl = 0;
      if (kHorizon - now_ > 1) searches_.push_back({&entry, 0, kHorizon - now_});
    }
    TRY(drop_those_that_stay());
    if (source_.repairs_by_read_time) {
      // Only one replica may be asked, and one that missed a row makes it seem to expire. ALL repairs that.
      TRY(find_each(
          [&](const Search& search) { return look(*source_.find_row, search, Consistency::kAll); }));
      TRY(drop_those_that_stay());
    }
    while (!searches_.empty()) TRY(halve());
    return {};
  }

 private:
  static Statement look(const Prepared& select, const Search& search, std::optional<Consistency> level) {
    Statement statement = session::Access::bind_encoded(select, encode_key(*search.entry));
    statement.options.consistency = level;
    return statement;
  }

  Statement look_after(const Search& search, Seconds seconds) const {
    return look(session::Access::as_of(*source_.find_row, now_ + seconds), search,
                source_.repairs_by_read_time ? Consistency::kLocalOne : source_.side.consistency);
  }

  /// For each search, whether its read found the row.
  Result<std::vector<bool>> find_each(const std::function<Statement(const Search&)>& read) const {
    return with_retries([&]() -> Result<std::vector<bool>> {
      std::vector<bool> found;
      if (searches_.empty()) return found;
      std::vector<Statement> reads;
      std::ranges::transform(searches_, std::back_inserter(reads), read);
      for (const Result<Rows>& rows : source_.side.session.execute_all(std::move(reads)))
        found.push_back(!TRY(rows).empty());
      return found;
    });
  }

  Result<> drop_those_that_stay() {
    const std::vector<bool> found =
        TRY(find_each([&](const Search& search) { return look_after(search, search.gone_after); }));
    std::vector<Search> expiring;
    for (std::size_t i = 0; i < searches_.size(); ++i) {
      if (!found[i]) expiring.push_back(searches_[i]);
    }
    searches_ = std::move(expiring);
    return {};
  }

  Result<> halve() {
    const std::vector<bool> found =
        TRY(find_each([&](const Search& search) { return look_after(search, search.middle()); }));
    for (std::size_t i = 0; i < searches_.size(); ++i) {
      Search& search = searches_[i];
      (found[i] ? search.there_after : search.gone_after) = search.middle();
      search.entry->marker.ttl = static_cast<std::int32_t>(search.gone_after);
    }
    std::erase_if(searches_,
                  [](const Search& search) { return search.gone_after - search.there_after <= 1; });
    return {};
  }

  const Readable& source_;
  const Seconds now_ = system_clock().now_seconds();
  std::vector<Search> searches_;
};

}  // namespace

Result<> find_key_ttls(const Readable& source, std::span<Entry> entries) {
  const Result<> found = KeyTtlFinder(source).run(entries);
  if (found) return {};
  return fail(
      found.error().code,
      "Cannot find the TTLs of the rows of {} that have only a key: {}. --guess-key-ttls does without",
      qualified(source.side, source.table.name), found.error().message);
}

}  // namespace sibila::tools::copy

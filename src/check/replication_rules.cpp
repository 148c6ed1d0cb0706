#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "check/rules.h"
#include "ring/consistency.h"

namespace sibila::check {
namespace {

using Factors = std::map<std::string, int>;
using Strategy = schema::Replication::Strategy;

int quorum_of(int copies) {
  return copies / 2 + 1;
}

int copies_in_all(const Factors& factors) {
  int copies = 0;
  for (const auto& [centre, factor] : factors) copies += factor;
  return copies;
}

/// What a level asks for, of a client in a data centre with `local_copies`.
struct Demand {
  Demand(Consistency of_level, const Factors& factors, int local_copies) : level(of_level) {
    using enum Consistency;
    const int copies = copies_in_all(factors);
    if (level == kLocalOne || level == kLocalQuorum || level == kLocalSerial) {
      total = local = level == kLocalOne ? 1 : quorum_of(local_copies);
      spare = local_copies - local;
      is_local = true;
    } else if (level == kEachQuorum) {
      local = quorum_of(local_copies);
      spare = copies;
      for (const auto& [centre, factor] : factors) {
        total += quorum_of(factor);
        spare = std::min(spare, factor - quorum_of(factor));
      }
    } else {
      // The codes of ANY, ONE, TWO and THREE are their counts.
      total = level <= kThree ? static_cast<int>(level) : level == kAll ? copies : quorum_of(copies);
      local = std::max(0, total - (copies - local_copies));
      spare = copies - total;
    }
  }

  bool counts_by_centre() const { return is_local || level == Consistency::kEachQuorum; }

  Consistency level;
  int total = 0;
  int local = 0;  ///< How many of those are sure to be in the client's data centre.
  int spare = 0;  ///< How many replicas may be down, whichever they are.
  bool is_local = false;
};

void judge_demands(const Demand& read, const Demand& write, const Factors& factors, int local_copies,
                   const std::string& subject, const Judging& judging) {
  for (const Demand& demand : {read, write}) {
    if (demand.spare >= 0) continue;
    return judging.report(
        Severity::kError, Rule::kConsistency,
        fmt::format("{}: {} needs {} replicas, and there are {}, so it always fails", subject,
                    ring::name_of(demand.level), demand.total, demand.total + demand.spare),
        "Keep more copies, or use a lower level.");
  }
  const int copies = copies_in_all(factors);
  const bool meets_anywhere = read.total + write.total > copies;
  const bool by_centre = !meets_anywhere && read.counts_by_centre() && write.counts_by_centre();
  const bool meets = meets_anywhere || read.local + write.local > local_copies;
  const bool only_at_home = meets && !meets_anywhere && read.is_local && write.is_local;
  std::string reason = fmt::format(
      "{}: {} reads ({}) + {} writes ({}) {} {} copies{}, so a read {} the last write{}.", subject,
      ring::name_of(read.level), by_centre ? read.local : read.total, ring::name_of(write.level),
      by_centre ? write.local : write.total, meets ? ">" : "<=", by_centre ? local_copies : copies,
      by_centre && factors.size() > 1 ? " in the data centre" : "", meets ? "sees" : "may miss",
      only_at_home ? " made there, but may miss one made in another" : "");
  reason += fmt::format("\nOf a row's replicas, {} may be down for reads, and {} for writes", read.spare,
                        write.spare);
  std::string fix;
  if (!meets) {
    fix = "Unless stale reads are fine, use QUORUM or LOCAL_QUORUM for both.";
  } else if (std::min(read.spare, write.spare) == 0) {
    fix = "To outlast the loss of a node, keep 3 copies and use QUORUM or LOCAL_QUORUM for both.";
  }
  judging.report(meets ? Severity::kNote : Severity::kWarning, Rule::kConsistency, std::move(reason),
                 std::move(fix));
}

}  // namespace

Result<schema::Replication> parse_replication(std::string_view text) {
  constexpr int kMostCopies = 1000;
  schema::Replication replication{.strategy =
                                      text.contains('=') ? Strategy::kNetworkTopology : Strategy::kSimple};
  for (const auto& part : std::views::split(text, ',')) {
    const std::string_view entry(part);
    const std::size_t sign = entry.find('=');
    const int copies = parse_integer<int>(trim(entry.substr(sign + 1))).value_or(0);
    const std::string centre(sign == std::string_view::npos ? "" : trim(entry.substr(0, sign)));
    if (copies < 1 || copies > kMostCopies || centre.empty() == text.contains('=') ||
        !replication.factors.emplace(centre, copies).second) {
      replication.factors.clear();
      break;
    }
  }
  if (replication.factors.empty())
    return invalid("give the number of copies, such as 3, or each data centre's, such as lima=3,cusco=2");
  return replication;
}

void judge_strategy(const schema::Keyspace& keyspace, std::span<const std::string> centres,
                    const Judging& judging) {
  if (keyspace.replication.strategy != Strategy::kSimple) return;
  if (centres.size() > 1) {
    judging.report(
        Severity::kWarning, Rule::kSimpleStrategy,
        fmt::format("SimpleStrategy places the copies of {} with no regard for the data centres ({}), so "
                    "one of them may hold all or none",
                    keyspace.name, join(centres)),
        "Use NetworkTopologyStrategy, with a factor for each data centre.");
  } else if (copies_in_all(keyspace.replication.factors) > 1) {
    judging.report(
        Severity::kNote, Rule::kSimpleStrategy,
        fmt::format("SimpleStrategy places the copies of {} with no regard for racks or data centres",
                    keyspace.name),
        "Use NetworkTopologyStrategy, even with one data centre.");
  }
}

void judge_consistency(const schema::Replication& replication, const Settings::Levels& levels,
                       std::string_view subject, const Judging& judging) {
  const Factors& factors = replication.factors;
  // Data centres with as many copies have the same answer.
  std::map<int, std::vector<std::string>> alike;
  for (const auto& [centre, copies] : factors) alike[copies].push_back(centre);
  for (const auto& [copies, centres] : alike) {
    const Demand read(levels.read, factors, copies);
    const Demand write(levels.write, factors, copies);
    const bool depends_on_centre = alike.size() > 1 && (read.is_local || write.is_local);
    judge_demands(read, write, factors, copies,
                  fmt::format("{}{}", subject, depends_on_centre ? ", from " + join(centres, " or ") : ""),
                  judging);
    if (!depends_on_centre) return;
  }
}

}  // namespace sibila::check

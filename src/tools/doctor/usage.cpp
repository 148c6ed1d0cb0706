#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "base/sample.h"
#include "tools/doctor/parts.h"
#include "tools/operations/survey.h"

namespace sibila::tools::doctor {
namespace {

using check::Severity;

struct HeatRow {
  std::string keyspace;
  std::string table;
  std::int64_t token = 0;
  std::string key;
  std::int64_t reads = 0;
  std::int64_t writes = 0;
  double seconds = 0;
};

/// The sums over the nodes, each of which counts the requests that it coordinates.
class UsageSums {
 public:
  explicit UsageSums(std::span<const TableName> tables) {
    for (const TableName& table : tables) tables_.insert(table.to_cql());
  }

  Result<> add_node(Session& node) {
    TRY(add_partitions(node));
    using Cost = CostlyStatement;
    for (const Cost& row :
         TRY(TRY(node.execute("SELECT * FROM system.costly_statements"))
                 .as(Field{"statement", &Cost::statement}, Field{"access", &Cost::access},
                     Field{"executions", &Cost::executions}, Field{"total_micros", &Cost::total_micros},
                     Field{"max_micros", &Cost::max_micros}))) {
      if (is_doctors_own(row.statement)) continue;
      total_micros_ += row.total_micros;
      if (!names_a_chosen_table(row.statement)) continue;
      Cost& sum = statements_[row.statement];
      sum = {row.statement, row.access, sum.executions + row.executions, sum.total_micros + row.total_micros,
             std::max(sum.max_micros, row.max_micros)};
    }
    return {};
  }

  std::vector<HotPartition> hottest() const {
    // A partition that was sampled once or twice may have been asked for no more often.
    constexpr std::int64_t kLeastRequests = 3 * kSampleWeight;
    std::vector<HotPartition> all;
    for (const auto& [requests, partition] : partitions_ | std::views::values) {
      if (requests >= kLeastRequests) all.push_back(partition);
    }
    std::ranges::stable_sort(all, std::greater(), &HotPartition::rate);
    return all;
  }

  std::vector<CostlyStatement> costliest() const {
    std::vector<CostlyStatement> all;
    for (const CostlyStatement& one : statements_ | std::views::values)
      all.emplace_back(one).share =
          static_cast<double>(one.total_micros) / static_cast<double>(total_micros_);
    std::ranges::stable_sort(all, std::greater(), &CostlyStatement::total_micros);
    return all;
  }

 private:
  Result<> add_partitions(Session& node) {
    for (const HeatRow& row :
         TRY(TRY(node.execute("SELECT * FROM system.hot_partitions"))
                 .as(Field{"keyspace_name", &HeatRow::keyspace}, Field{"table_name", &HeatRow::table},
                     Field{"partition_token", &HeatRow::token}, Field{"partition_key", &HeatRow::key},
                     Field{"reads", &HeatRow::reads}, Field{"writes", &HeatRow::writes},
                     Field{"seconds", &HeatRow::seconds}))) {
      const std::string table = TableName{row.keyspace, row.table}.to_cql();
      if (!tables_.contains(table)) continue;
      auto& [requests, sum] = partitions_[{table, row.token}];
      requests += row.reads + row.writes;
      sum = {table, row.key, sum.reads_per_second + static_cast<double>(row.reads) / row.seconds,
             sum.writes_per_second + static_cast<double>(row.writes) / row.seconds};
    }
    return {};
  }

  static bool is_doctors_own(std::string_view statement) {
    return statement.contains("token(") && statement.contains(") FROM ") && statement.ends_with(") >= ?");
  }

  bool names_a_chosen_table(std::string_view statement) const {
    return std::ranges::any_of(std::views::split(statement, ' '), [&](const auto& part) {
      const std::string_view word(part);
      return tables_.contains(word.substr(0, word.find(',')));
    });
  }

  std::set<std::string, std::less<>> tables_;
  std::map<std::pair<std::string, std::int64_t>, std::pair<std::int64_t, HotPartition>> partitions_;
  std::map<std::string, CostlyStatement> statements_;
  std::int64_t total_micros_ = 0;
};

void judge_heat(const HotPartition& partition, Report& report) {
  if (partition.rate() <= report.settings.max_rate) return;
  report.findings.push_back(
      {Severity::kWarning, "hot-partition",
       fmt::format(
           "In {}, the partition {} takes {:.0f} requests a second, and more nodes would not share them",
           partition.table, partition.key, partition.rate()),
       partition.reads_per_second > partition.writes_per_second
           ? "Cache it in the application, or let callers that ask at the same moment share one read."
           : "Add a shard to the partition key, write each row to one of them by its hash, and read them "
             "all."});
}

/// The server's refusal of the statement without ALLOW FILTERING says what would serve it.
std::string filtering_fix(Session& session, std::string_view statement) {
  const Result<Prepared> strict = session.prepare(statement.substr(0, statement.rfind(" ALLOW FILTERING")));
  const std::size_t advice = strict ? std::string::npos : strict.error().message.find("\n\n");
  if (advice != std::string::npos) return strict.error().message.substr(advice + 2);
  return "Give the partition key, or keep a table whose key serves this query. EXPLAIN shows what it reads.";
}

void judge_cost(Session& session, const CostlyStatement& one, Report& report) {
  constexpr double kLeastShare = 0.05;
  constexpr std::int64_t kLeastMicros = 100'000;
  if (one.access == "key" || one.share < kLeastShare || one.total_micros < kLeastMicros) return;
  report.findings.push_back({one.access == "scan" ? Severity::kWarning : Severity::kNote, "costly-statement",
                             fmt::format("This {}, and takes {:.0f}% of all statements' time: {}",
                                         one.access == "scan"    ? "scans its table"
                                         : one.access == "index" ? "goes through an index"
                                                                 : "filters its partitions",
                                         one.share * 100, one.statement),
                             filtering_fix(session, one.statement)});
}

Result<> add_member(UsageSums& sums, const ClusterSurvey::Node& node, const ConnectToNode& connect) {
  if (!node.is_up) return invalid("it is down");
  Session session = TRY(connect(node.endpoint));
  return sums.add_node(session);
}

}  // namespace

void collect_usage(Session& session, const ConnectToNode& connect, std::span<const TableName> tables,
                   Report& report) {
  const auto leave_out = [&](std::string_view whose, const Error& error) {
    report.findings.push_back({Severity::kNote, "uncounted",
                               fmt::format("The requests to {} are left out: {}", whose, error.message),
                               "See that it is up, and that this role may read its system tables."});
  };
  const Result<ClusterSurvey> survey = ClusterSurvey::take(session);
  if (!survey) {
    if (survey.error().code != ErrorCode::kInvalid) leave_out("the server", survey.error());
    return;
  }
  UsageSums sums(tables);
  for (const ClusterSurvey::Node& node : survey->nodes) {
    const Result<> added =
        survey->nodes.size() == 1 ? sums.add_node(session) : add_member(sums, node, connect);
    if (!added) leave_out(node.endpoint, added.error());
  }
  report.has_usage = true;
  report.hottest = sums.hottest();
  report.hottest.resize(std::min(report.hottest.size(), report.settings.top));
  report.costliest = sums.costliest();
  report.costliest.resize(std::min(report.costliest.size(), report.settings.top));
  for (const HotPartition& partition : report.hottest) judge_heat(partition, report);
  for (const CostlyStatement& statement : report.costliest) judge_cost(session, statement, report);
}

}  // namespace sibila::tools::doctor

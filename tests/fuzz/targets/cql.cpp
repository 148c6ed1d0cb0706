// An input is a script for an empty keyspace, and then a part for each bind marker.

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "cql/parser.h"
#include "cql/script.h"
#include "fuzz/targets/database.h"

namespace sibila::fuzz {
namespace {

constexpr int kPagesRead = 5;

void run_statement(Database& database, std::string_view text, std::span<const BytesView> values) {
  const Result<protocol::Reply> reply = database.run(protocol::Prepare{text});
  if (!reply || has_password(text)) return;
  const auto& prepared = std::get<protocol::Prepared>(reply->result);
  protocol::Execute execute{prepared.id, {}, {.page_size = text.size() % 2 == 0 ? 2 : 0}};
  for (std::size_t i = 0; i < prepared.markers.size(); ++i) {
    using State = protocol::BoundValue::State;
    const BytesView value = i < values.size() ? values[i] : "null";
    execute.options.values.push_back({value, value == "null"    ? State::kNull
                                             : value == "unset" ? State::kUnset
                                                                : State::kSet});
  }
  std::optional<Bytes> state;
  for (int page = 0; page == 0 || (state && page < kPagesRead); ++page) {
    execute.options.paging_state = state;
    const Result<protocol::Reply> result = database.run(execute);
    if (!result) return SIBILA_CHECK(result.error().code != ErrorCode::kProtocol);
    if (const auto* set = std::get_if<protocol::KeyspaceSet>(&result->result))
      database.client.keyspace = set->keyspace;
    const auto* rows = std::get_if<protocol::Rows>(&result->result);
    state = rows != nullptr ? rows->paging_state : std::nullopt;
  }
}

void run_cql(BytesView input) {
  const std::vector<BytesView> parts = parts_of(input);
  cql::Script script = cql::split_script(parts[0]);
  script.statements.push_back(script.rest);
  std::optional<Database> database;
  for (const cql::ScriptStatement& statement : script.statements) {
    if (!cql::parse(statement.text)) continue;
    if (!database) database.emplace();
    run_statement(*database, statement.text, std::span(parts).subspan(1));
    database->clock.advance(std::chrono::seconds(1));
  }
  if (!database) return;
  database->check_stored();
  database->maintain();
}

/// The table, type or role that the statement makes, indexes or fills. Empty for any other statement.
std::string_view subject_of(std::string_view statement) {
  const std::vector<BytesView> words = words_of(statement);
  if (!statement.starts_with("CREATE") && !statement.starts_with("INSERT")) return {};
  constexpr std::array<BytesView, 5> kBeforeName{"TABLE ", "TYPE ", "ON ", "INTO ", "ROLE "};
  const auto before = std::ranges::find_first_of(words, kBeforeName);
  return words.end() - before > 1 ? trim(before[1]) : "";
}

/// The statements of a recorded script, a few at a time, after the first few about the tables that they name.
void add_script_seeds(std::string_view script, std::vector<Bytes>& seeds) {
  constexpr std::size_t kFew = 4;
  constexpr std::size_t kLongestSeed = 2000;
  std::vector<std::string_view> groundwork;
  std::vector<std::string_view> subjects;
  const std::vector<cql::ScriptStatement> statements = cql::split_script(script).statements;
  for (std::size_t first = 0; first < statements.size(); first += kFew) {
    const auto some = std::span(statements).subspan(first, std::min(kFew, statements.size() - first));
    Bytes seed;
    std::set<BytesView> named;
    const auto prepend = [&](std::string_view statement) {
      seed.insert(0, fmt::format("{};\n", statement));
      for (const BytesView word : words_of(statement)) named.insert(trim(word));
    };
    for (std::size_t i = some.size(); i-- > 0;) prepend(some[i].text);
    for (std::size_t i = groundwork.size(); i-- > 0;) {
      if (named.contains(subjects[i])) prepend(groundwork[i]);
    }
    const Bytes one = big_endian(1);
    if (seed.size() <= kLongestSeed)
      seeds.push_back(seed.contains('?') ? input_of({seed, one, one, one}) : seed);
    for (const cql::ScriptStatement& statement : some) {
      const std::string_view subject = subject_of(statement.text);
      if (subject.empty() || std::cmp_greater_equal(std::ranges::count(subjects, subject), kFew)) continue;
      groundwork.push_back(statement.text);
      subjects.push_back(subject);
    }
  }
}

std::vector<Bytes> cql_seeds() {
  std::vector<Bytes> seeds{Bytes(kSampleTables)};
  for (const char* folder : {"cql", "access"}) {
    for (const Bytes& script : read_tests(folder, ".cql")) add_script_seeds(script, seeds);
  }
  return seeds;
}

}  // namespace

const Target kCql{"cql", Target::Form::kWords, run_cql, cql_seeds};

}  // namespace sibila::fuzz

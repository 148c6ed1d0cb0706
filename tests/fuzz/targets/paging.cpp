// An input is a byte that picks a query, a byte for the size of its pages, and a paging state without its
// checksum.

#include <array>

#include "fuzz/targets/database.h"
#include "ring/token.h"

namespace sibila::fuzz {
namespace {

constexpr auto kPagedQueries = std::to_array<std::string_view>({
    "SELECT JSON * FROM t",
    "SELECT * FROM t LIMIT 4",
    "SELECT * FROM t PER PARTITION LIMIT 2",
    "SELECT DISTINCT k, j, s FROM t",
    "SELECT * FROM t WHERE k = 1 AND j = 'a'",
    "SELECT * FROM t WHERE k = 1 AND j = 'a' AND c >= -3 AND c < 2 ORDER BY c ASC",
    "SELECT * FROM t WHERE k IN (1, 2, 3) AND j = 'a' AND c IN (0, 1, -2.5)",
    "SELECT * FROM t WHERE token(k, j) > -9000000000000000000",
    "SELECT * FROM t WHERE v = 1",
    "SELECT * FROM t WHERE v > 0 AND k = 1 AND j = 'a'",
    "SELECT * FROM t WHERE m CONTAINS KEY 1",
    "SELECT * FROM t WHERE s > 0 ALLOW FILTERING",
    "SELECT c, count(*), sum(v) FROM t GROUP BY k, j, c PER PARTITION LIMIT 2 LIMIT 3",
    "SELECT max(c) FROM t",
    "SELECT * FROM n",
    "SELECT * FROM system_schema.columns WHERE keyspace_name = 'ks' AND table_name = 'n'",
    "SELECT * FROM system_schema.keyspaces",
    "DESCRIBE KEYSPACE ks",
});

/// No query has more rows.
constexpr int kMostPages = 20;

/// It is only ever read, so all inputs share it.
Database& paged_database() {
  static Database& database = []() -> Database& {
    static Database filled;
    filled.run_script(kSampleTables);
    filled.maintain();
    return filled;
  }();
  return database;
}

bool has_checksum(std::string_view query) {
  return query.starts_with("SELECT");
}

Result<std::optional<Bytes>> next_state(std::string_view query, int page_size,
                                        std::optional<BytesView> state) {
  const protocol::Reply reply =
      TRY(paged_database().run(protocol::Query{query, {.page_size = page_size, .paging_state = state}}));
  const auto& rows = std::get<protocol::Rows>(reply.result);
  SIBILA_CHECK(page_size == 0 || rows.count <= page_size);
  return rows.paging_state;
}

void run_paging(BytesView input) {
  ByteReader in(input);
  const std::string_view query = kPagedQueries[in.take_byte() % kPagedQueries.size()];
  const int page_size = in.take_byte() % 4;
  Bytes given(in.rest());
  if (has_checksum(query)) append_big_endian(given, static_cast<std::uint32_t>(ring::token_of(given)));
  // A state is refused at once, or else leads to the end.
  std::optional<Bytes> state = next_state(query, page_size, given).value_or(std::nullopt);
  for (int pages = 0; state; ++pages) {
    SIBILA_CHECK(pages < kMostPages);
    state = require(next_state(query, page_size, state));
  }
}

std::vector<Bytes> paging_seeds() {
  std::vector<Bytes> seeds;
  for (char number = 0; const std::string_view query : kPagedQueries) {
    const std::size_t checksum_size = has_checksum(query) ? sizeof(std::uint32_t) : 0;
    for (std::optional<Bytes> state; (state = require(next_state(query, 1, state)));)
      seeds.push_back(Bytes{number, 1} + state->substr(0, state->size() - checksum_size));
    ++number;
  }
  return seeds;
}

}  // namespace

const Target kPaging{"paging", Target::Form::kBytes, run_paging, paging_seeds};

}  // namespace sibila::fuzz

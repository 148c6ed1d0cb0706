#include "cql/keyword.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace sibila::cql {
namespace {

// In the order of Keyword, then the old spellings of TABLE and TABLES.
// clang-format off
constexpr auto kSpellings = std::to_array<std::string_view>({
    "",

    "ACCESS", "AGGREGATE", "AGGREGATES", "ALL", "ANN", "AS", "CALLED", "CIDRS", "CLUSTER", "CLUSTERING",
    "COMPACT", "CONTAINS", "CUSTOM", "DATACENTERS", "DEFAULT", "EXISTS", "FILTERING", "FINALFUNC", "FROZEN",
    "FUNCTION", "FUNCTIONS", "GROUP", "HASHED", "IDENTITY", "INITCOND", "INPUT", "INTERNALS", "KEYS",
    "KEYSPACES", "LANGUAGE", "LIKE", "LIST", "LOGIN", "MAP", "MASKED", "MBEAN", "MBEANS", "NOLOGIN",
    "NOSUPERUSER", "ONLY", "OPTIONS", "PARTITION", "PASSWORD", "PER", "PERMISSION", "PERMISSIONS", "REPLACE",
    "RETURNS", "ROLE", "ROLES", "SELECT_MASKED", "SFUNC", "STATIC", "STORAGE", "STYPE", "SUPERUSER", "TABLES",
    "TRIGGER", "TUPLE", "TYPE", "TYPES", "UNMASK", "UNSET", "USER", "USERS", "VALUES", "VECTOR",

    "ASCII", "BIGINT", "BLOB", "BOOLEAN", "COUNTER", "DATE", "DECIMAL", "DOUBLE", "DURATION", "FLOAT", "INET",
    "INT", "SMALLINT", "TEXT", "TIME", "TIMESTAMP", "TIMEUUID", "TINYINT", "UUID", "VARCHAR", "VARINT",

    "CAST", "COUNT", "DISTINCT", "JSON", "KEY", "MAXWRITETIME", "TTL", "WRITETIME",

    "ADD", "ALLOW", "ALTER", "AND", "APPLY", "ASC", "AUTHORIZE", "BATCH", "BEGIN", "BY", "CREATE", "DELETE",
    "DESC", "DESCRIBE", "DROP", "ENTRIES", "EXECUTE", "FALSE", "FROM", "FULL", "GRANT", "IF", "IN", "INDEX",
    "INFINITY", "INSERT", "INTO", "IS", "KEYSPACE", "LIMIT", "MATERIALIZED", "MODIFY", "NAN", "NORECURSIVE",
    "NOT", "NULL", "OF", "ON", "OR", "ORDER", "PRIMARY", "RENAME", "REVOKE", "SCHEMA", "SELECT", "SET",
    "TABLE", "TO", "TOKEN", "TRUE", "TRUNCATE", "UNLOGGED", "UPDATE", "USE", "USING", "VIEW", "WHERE", "WITH",

    "COLUMNFAMILY", "COLUMNFAMILIES",
});
// clang-format on

constexpr std::size_t kColumnFamily = static_cast<std::size_t>(Keyword::kWith) + 1;
static_assert(kSpellings[kColumnFamily] == "COLUMNFAMILY");

constexpr char capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

constexpr std::size_t kSlotCount = 1024;

constexpr std::size_t first_slot(std::string_view word) {
  std::size_t hash = 0;
  for (const char letter : word) hash = hash * 31 + static_cast<unsigned char>(capital(letter));
  return hash % kSlotCount;
}

/// Positions in kSpellings, by open addressing; 0 is an empty slot.
constexpr auto kSlots = [] {
  std::array<std::uint8_t, kSlotCount> slots{};
  for (std::size_t position = 1; position < kSpellings.size(); ++position) {
    std::size_t slot = first_slot(kSpellings[position]);
    while (slots[slot] != 0) slot = (slot + 1) % kSlotCount;
    slots[slot] = static_cast<std::uint8_t>(position);
  }
  return slots;
}();

}  // namespace

Keyword find_keyword(std::string_view word) {
  for (std::size_t slot = first_slot(word); kSlots[slot] != 0; slot = (slot + 1) % kSlotCount) {
    const std::size_t position = kSlots[slot];
    if (!std::ranges::equal(word, kSpellings[position], {}, capital)) continue;
    if (position < kColumnFamily) return static_cast<Keyword>(position);
    return position == kColumnFamily ? Keyword::kTable : Keyword::kTables;
  }
  return Keyword::kNone;
}

bool is_future_type(std::string_view word) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"bitstring", "byte", "complex", "enum", "interval", "macaddr"});
  return std::ranges::find(kWords, word) != kWords.end();
}

std::string_view spelling(Keyword word) {
  return kSpellings[static_cast<std::size_t>(word)];
}

std::span<const std::string_view> keywords() {
  return std::span(kSpellings).subspan(1);
}

}  // namespace sibila::cql

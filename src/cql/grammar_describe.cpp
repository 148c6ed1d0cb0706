#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

Describe described_keyspace(TokenReader& in, Describe::Kind kind) {
  return {.kind = kind, .name = {.keyspace = in.at_name() ? in.name("a keyspace name") : ""}};
}

Describe described_object(TokenReader& in) {
  using Kind = Describe::Kind;
  if (in.accept_phrase(Keyword::kFull, Keyword::kSchema)) return {.kind = Kind::kFullSchema};
  if (in.accept(Keyword::kKeyspace)) return described_keyspace(in, Kind::kKeyspace);
  if (in.peek(1).is(Keyword::kKeyspace) && in.accept_phrase(Keyword::kOnly, Keyword::kKeyspace)) {
    return described_keyspace(in, Kind::kOnlyKeyspace);
  }
  if (in.accept(Keyword::kTable)) return {.kind = Kind::kTable, .name = table_name(in)};
  if (in.accept(Keyword::kIndex)) return {.kind = Kind::kIndex, .name = in.qualified_name("an index name")};
  if (in.accept_phrase(Keyword::kMaterialized, Keyword::kView)) {
    return {.kind = Kind::kView, .name = table_name(in)};
  }
  for (const auto& [word, kind] : {std::pair{Keyword::kCluster, Kind::kCluster},
                                   {Keyword::kSchema, Kind::kSchema},
                                   {Keyword::kKeyspaces, Kind::kKeyspaces},
                                   {Keyword::kTables, Kind::kTables},
                                   {Keyword::kTypes, Kind::kTypes},
                                   {Keyword::kFunctions, Kind::kFunctions},
                                   {Keyword::kAggregates, Kind::kAggregates}}) {
    if (!in.peek(1).is(".") && in.accept(word)) return {.kind = kind};
  }
  for (const auto& [word, kind] : {std::pair{Keyword::kType, Kind::kType},
                                   {Keyword::kFunction, Kind::kFunction},
                                   {Keyword::kAggregate, Kind::kAggregate}}) {
    if (in.at_name(1) && in.accept(word)) return {.kind = kind, .name = in.qualified_name("a name")};
  }
  return {.kind = Kind::kAny, .name = in.qualified_name("a name")};
}

}  // namespace

Describe describe(TokenReader& in) {
  Describe result = described_object(in);
  result.with_internals = in.accept_phrase(Keyword::kWith, Keyword::kInternals);
  return result;
}

}  // namespace sibila::cql::grammar

#include "cql/parser.h"

#include "cql/identifier.h"
#include "cql/script.h"
#include "unit/support/support.h"

namespace sibila::cql {
namespace {

RC_GTEST_PROP(Parser, AnyWordsGiveATreeOrAnError, ()) {
  for (int round = 0; round < 30; ++round) {
    std::string text = *rc::gen::element<std::string>("SELECT", "UPDATE t SET", "CREATE TABLE t (",
                                                      "INSERT INTO t (a) VALUES (", "ALTER");
    for (int left = pick(0, 12); left > 0; --left) {
      text +=
          " " + *rc::gen::element<std::string>("a", "(", ")", "[", "]", "{", "}", ",", ":", "?", "1", "-",
                                               "'x", "'", "\"", "..", ".", "=", "<", ">", "FROM t", "WHERE",
                                               "IN", "CAST", "AS", "int", "map", "/*", "$$", "ñ");
    }
    const Result<Parsed> parsed = parse(text);
    if (!parsed) RC_ASSERT(parsed.error().code != ErrorCode::kServer && !parsed.error().message.empty());
  }
}

RC_GTEST_PROP(Identifier, ReadsBackAsItWas, ()) {
  const auto name =
      *rc::gen::element<std::string>("a", "A", "select", "a b", "\"", "1a", "_a", "ñ", "null", "p1d", "nan") +
      *rc::gen::element<std::string>("", "x");
  RC_ASSERT(std::get<Use>(must(parse("USE " + quote_if_needed(name))).statement).keyspace == name);
}

TEST(Script, IsCutOnlyAtSemicolonsThatEndStatements) {
  const Script script =
      split_script("a ';' \"b;\" /* ; */ -- ;\n $$;$$;;\nBEGIN BATCH x; y; APPLY BATCH; rest 'open;");
  ASSERT_EQ(script.statements.size(), 2U);
  EXPECT_EQ(script.statements[1].text, "BEGIN BATCH x; y; APPLY BATCH");
  EXPECT_EQ(script.statements[1].line, 3U);
  EXPECT_EQ(script.rest.text, "rest 'open;");
}

}  // namespace
}  // namespace sibila::cql

#include "cql/parser.h"

#include "base/text.h"
#include "cql/grammar.h"
#include "types/value.h"

namespace sibila::cql {
namespace {

Statement any_statement(TokenReader& in) {
  if (in.accept(Keyword::kSelect)) return grammar::select(in);
  if (equals_ignoring_case(in.peek().text, "EXPLAIN")) {
    in.take();
    in.expect(Keyword::kSelect);
    return Explain{grammar::select(in)};
  }
  if (in.accept(Keyword::kInsert)) return grammar::insert(in);
  if (in.accept(Keyword::kUpdate)) return grammar::update(in);
  if (in.accept(Keyword::kDelete)) return grammar::deletion(in);
  if (in.accept(Keyword::kBegin)) return grammar::batch(in);
  if (in.accept(Keyword::kCreate)) return grammar::create(in);
  if (in.accept(Keyword::kAlter)) return grammar::alter(in);
  if (in.accept(Keyword::kDrop)) return grammar::drop(in);
  if (in.accept(Keyword::kDescribe) || in.accept(Keyword::kDesc)) return grammar::describe(in);
  if (in.accept(Keyword::kUse)) return Use{in.name("a keyspace name")};
  if (in.accept(Keyword::kTruncate)) {
    in.accept(Keyword::kTable);
    return Truncate{grammar::table_name(in)};
  }
  if (in.accept(Keyword::kGrant)) return grammar::grant(in, false);
  if (in.accept(Keyword::kRevoke)) return grammar::grant(in, true);
  if (in.accept(Keyword::kList)) return grammar::list(in);
  if (in.peek().is(Keyword::kAdd)) return Unsupported{"identities"};
  in.fail_expecting({});
  return {};
}

Result<> reach_end(TokenReader& in) {
  if (in.peek().kind != Token::Kind::kEnd) in.fail_expecting("the end of the statement");
  if (in.ended_in_comment()) in.fail_expecting("a line end after the comment");
  if (in.error()) return Failure(*in.error());
  return {};
}

}  // namespace

Result<Parsed> parse(std::string_view text) {
  if (!types::is_utf8(text))
    return fail(ErrorCode::kSyntax,
                "The statement is not valid UTF-8; if it is from a file, save that as UTF-8");
  TokenReader in(text);
  Statement statement = any_statement(in);
  if (std::holds_alternative<Unsupported>(statement) && !in.error()) return Parsed{std::move(statement)};
  while (in.peek().is(";")) in.take();
  TRY(reach_end(in));
  if (!in.lacking().empty()) {
    return Parsed{Unsupported{in.lacking(), std::make_shared<const Parsed>(std::move(statement))}};
  }
  return Parsed{std::move(statement), std::move(in.markers())};
}

Result<ViewQuery> parse_view_query(std::string_view text) {
  TokenReader in(text);
  ViewQuery query = grammar::view_query(in);
  TRY(reach_end(in));
  return query;
}

Result<TypeName> parse_type(std::string_view text) {
  TokenReader in(text);
  TypeName type = grammar::type(in);
  TRY(reach_end(in));
  return type;
}

}  // namespace sibila::cql

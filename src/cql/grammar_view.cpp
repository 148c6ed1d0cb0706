#include "base/text.h"
#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

using Test = ViewCondition::Kind;

/// JOIN, LEFT, INNER and OUTER are no keywords of CQL, so that they may still name anything.
bool at_word(TokenReader& in, std::string_view word, std::size_t ahead = 0) {
  return in.peek(ahead).kind == Token::Kind::kWord && equals_ignoring_case(in.peek(ahead).text, word);
}

bool accept_word(TokenReader& in, std::string_view word) {
  const bool is_next = at_word(in, word);
  if (is_next) in.take();
  return is_next;
}

bool at_join(TokenReader& in) {
  constexpr std::array kOpenings{"join", "left", "inner", "right", "full", "cross"};
  return std::ranges::any_of(kOpenings, [&](const char* word) { return at_word(in, word); });
}

ViewSource aliased_table(TokenReader& in) {
  ViewSource source{.table = table_name(in)};
  if (in.accept(Keyword::kAs) || (in.at_name() && !at_join(in) && !in.peek().is(Keyword::kGroup)))
    source.alias = in.name("an alias");
  return source;
}

std::pair<Term, Term> equality(TokenReader& in) {
  Term left = selector(in);
  in.expect("=");
  return {std::move(left), selector(in)};
}

ViewSource joined_table(TokenReader& in) {
  const bool is_left = accept_word(in, "left");
  accept_word(in, is_left ? "outer" : "inner");
  if (!accept_word(in, "join")) in.fail_expecting("JOIN or LEFT JOIN");
  ViewSource source = aliased_table(in);
  source.is_left_join = is_left;
  in.expect(Keyword::kOn);
  source.on = separated_by(Keyword::kAnd, in, equality);
  return source;
}

/// Whether the next bracket holds a condition, and not the start of one, as in `(a, b) > (1, 2)`.
bool at_bracketed_condition(TokenReader& in) {
  if (!in.peek().is("(")) return false;
  std::size_t ahead = 1;
  for (int depth = 1; depth > 0 && in.peek(ahead).kind != Token::Kind::kEnd; ++ahead) {
    if (in.peek(ahead).is("(")) ++depth;
    if (in.peek(ahead).is(")")) --depth;
  }
  const Token after = in.peek(ahead);
  return after.kind == Token::Kind::kEnd || after.is(")") || after.is(Keyword::kAnd) ||
         after.is(Keyword::kOr) || after.is(Keyword::kGroup) || after.is(Keyword::kPrimary);
}

ViewCondition negated(ViewCondition condition) {
  ViewCondition result{.kind = Test::kNot};
  result.parts.push_back(std::move(condition));
  return result;
}

ViewCondition subject_test(TokenReader& in) {
  ViewCondition test{.subject = selector(in)};
  if (in.accept(Keyword::kIs)) {
    test.kind = in.accept(Keyword::kNot) ? Test::kComparison : Test::kIsNull;
    test.comparison.op = Operator::kIsNotNull;
    in.expect(Keyword::kNull);
    return test;
  }
  const bool is_negated = in.accept(Keyword::kNot);
  test.comparison = in.accept(Keyword::kLike) ? Comparison{.op = Operator::kLike, .terms = {term(in)}}
                                              : column_comparison(in);
  return is_negated ? negated(std::move(test)) : test;
}

ViewCondition joined_by(Test kind, std::vector<ViewCondition> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  return {.kind = kind, .parts = std::move(parts)};
}

ViewCondition disjunction(TokenReader& in);

ViewCondition factor(TokenReader& in) {
  const TokenReader::Level level(in);
  if (in.accept(Keyword::kNot)) return negated(factor(in));
  if (!at_bracketed_condition(in)) return subject_test(in);
  in.take();
  ViewCondition inner = disjunction(in);
  in.expect(")");
  return inner;
}

ViewCondition conjunction(TokenReader& in) {
  return joined_by(Test::kAnd, separated_by(Keyword::kAnd, in, factor));
}

ViewCondition disjunction(TokenReader& in) {
  return joined_by(Test::kOr, separated_by(Keyword::kOr, in, conjunction));
}

}  // namespace

ViewQuery view_query(TokenReader& in) {
  in.expect(Keyword::kSelect);
  ViewQuery query{.selectors = selectors(in)};
  in.expect(Keyword::kFrom);
  query.sources.push_back(aliased_table(in));
  while (at_join(in)) query.sources.push_back(joined_table(in));
  if (in.accept(Keyword::kWhere)) query.where = disjunction(in);
  if (in.accept_phrase(Keyword::kGroup, Keyword::kBy)) query.group_by = separated_by(",", in, selector);
  return query;
}

CreateView create_view(TokenReader& in) {
  CreateView view;
  view.shape.if_not_exists = if_not_exists(in);
  view.shape.table = in.qualified_name("a view name");
  in.expect(Keyword::kAs);
  view.query = view_query(in);
  in.expect(Keyword::kPrimary, Keyword::kKey);
  view.shape.primary_key = primary_key(in);
  table_options(in, view.shape);
  if (in.lacking() == "COMPACT STORAGE")
    in.fail(ErrorCode::kSyntax, "COMPACT STORAGE tables are not allowed starting with version 4.0");
  if (!in.markers().empty())
    in.fail(ErrorCode::kInvalid, "Bind variables are not allowed in CREATE MATERIALIZED VIEW statements");
  return view;
}

AlterView alter_view(TokenReader& in) {
  AlterView result{.if_exists = if_exists(in)};
  result.view = in.qualified_name("a view name");
  in.expect(Keyword::kWith);
  result.properties = properties(in);
  return result;
}

DropView drop_view(TokenReader& in) {
  const bool lenient = if_exists(in);
  return {in.qualified_name("a view name"), lenient};
}

}  // namespace sibila::cql::grammar

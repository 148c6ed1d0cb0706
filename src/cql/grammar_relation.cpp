#include "cql/grammar.h"
#include "cql/print.h"

namespace sibila::cql::grammar {
namespace {

using ParseTerm = Term (*)(TokenReader&);

Term tuple_or_marker(TokenReader& in) {
  if (auto value = marker(in)) return *std::move(value);
  in.expect("(");
  Term tuple{.kind = Term::Kind::kTuple, .parts = separated_by(",", in, term)};
  in.expect(")");
  return tuple;
}

Comparison ordering_comparison(TokenReader& in, ParseTerm parse_value) {
  for (const Operator op :
       {Operator::kEq, Operator::kLt, Operator::kLte, Operator::kGt, Operator::kGte, Operator::kNotEq}) {
    if (in.accept(to_cql(op))) return {.op = op, .terms = {parse_value(in)}};
  }
  in.fail_expecting({});
  return {};
}

Comparison ordering_or_in(TokenReader& in, ParseTerm parse_value) {
  if (!in.accept(Keyword::kIn)) return ordering_comparison(in, parse_value);
  if (auto list = marker(in)) return {.op = Operator::kIn, .terms = {*std::move(list)}, .in_marker = true};
  in.expect("(");
  if (in.accept(")")) return {.op = Operator::kIn};
  Comparison comparison{.op = Operator::kIn, .terms = separated_by(",", in, parse_value)};
  in.expect(")");
  return comparison;
}

std::vector<std::string> column_tuple(TokenReader& in) {
  in.expect("(");
  std::vector<std::string> columns = separated_by(",", in, column_name);
  in.expect(")");
  return columns;
}

Relation column_relation(TokenReader& in) {
  Relation result{.columns = {column_name(in)}};
  if (in.accept("[")) {
    result.kind = Relation::Kind::kMapEntry;
    result.key = term(in);
    in.expect("]");
    result.comparison = ordering_comparison(in, term);
  } else if (in.accept(Keyword::kLike)) {
    result.comparison = {.op = Operator::kLike, .terms = {term(in)}};
  } else if (in.accept_phrase(Keyword::kIs, Keyword::kNot, Keyword::kNull)) {
    result.comparison.op = Operator::kIsNotNull;
  } else if (result.columns[0] == "expr" && in.accept("(")) {
    in.lacks("custom index expressions");
    in.qualified_name("an index name");
    in.expect(",");
    term(in);
    in.expect(")");
  } else {
    result.comparison = column_comparison(in);
  }
  return result;
}

Relation relation(TokenReader& in) {
  const TokenReader::Level level(in);
  if (in.accept(Keyword::kToken)) {
    return {.kind = Relation::Kind::kToken,
            .columns = column_tuple(in),
            .comparison = ordering_comparison(in, term)};
  }
  if (!in.peek().is("(")) return column_relation(in);
  if (in.at_name(1) && (in.peek(2).is(",") || in.peek(2).is(")"))) {
    return {.kind = Relation::Kind::kTuple,
            .columns = column_tuple(in),
            .comparison = ordering_or_in(in, tuple_or_marker)};
  }
  in.take();
  Relation inner = relation(in);
  in.expect(")");
  return inner;
}

Condition condition(TokenReader& in) {
  Condition result{.target = target(in)};
  const bool whole = !result.target.element && !result.target.field;
  result.comparison = whole ? column_comparison(in) : ordering_or_in(in, term);
  return result;
}

}  // namespace

Comparison column_comparison(TokenReader& in) {
  if (!in.accept(Keyword::kContains)) return ordering_or_in(in, term);
  const Operator op = in.accept(Keyword::kKey) ? Operator::kContainsKey : Operator::kContains;
  return {.op = op, .terms = {term(in)}};
}

std::vector<Relation> relations(TokenReader& in) {
  return separated_by(Keyword::kAnd, in, relation);
}

std::vector<Condition> conditions(TokenReader& in) {
  return separated_by(Keyword::kAnd, in, condition);
}

Target target(TokenReader& in) {
  Target result{.column = column_name(in)};
  if (in.accept("[")) {
    result.element = term(in);
    in.expect("]");
  } else if (in.accept(".")) {
    result.field = field_name(in);
  }
  return result;
}

}  // namespace sibila::cql::grammar

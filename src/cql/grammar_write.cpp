#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

Using using_clause(TokenReader& in) {
  Using options;
  if (!in.accept(Keyword::kUsing)) return options;
  do {
    if (in.accept(Keyword::kTimestamp)) {
      options.timestamp = integer_or_marker(in);
    } else {
      in.expect(Keyword::kTtl);
      options.ttl = integer_or_marker(in);
    }
  } while (in.accept(Keyword::kAnd));
  return options;
}

void where_and_if(TokenReader& in, Write& write) {
  in.expect(Keyword::kWhere);
  write.where = relations(in);
  if (!in.accept(Keyword::kIf)) return;
  // EXISTS is a column name too, when something is said of it.
  const Token after = in.peek(1);
  const bool compared = (after.kind == Token::Kind::kSymbol && !after.is(";")) || after.is(Keyword::kIn);
  write.if_exists = !compared && in.accept(Keyword::kExists);
  if (!write.if_exists) write.conditions = conditions(in);
}

void expect_same_column(TokenReader& in, const Target& assigned, std::string_view supported_form) {
  if (column_name(in) == assigned.column) return;
  in.fail(ErrorCode::kSyntax, fmt::format("Only expressions of the form {} are supported.", supported_form));
}

Assignment assignment(TokenReader& in) {
  using Kind = Assignment::Kind;
  Assignment result{.target = target(in)};
  const bool whole = !result.target.element && !result.target.field;
  if (whole && in.accept("+=")) {
    result.kind = Kind::kAdd;
  } else if (whole && in.accept("-=")) {
    result.kind = Kind::kSubtract;
  } else {
    in.expect("=");
    if (whole && in.at_name() && !at_call(in) && !in.peek(1).is("(")) {
      const Token sign = in.peek(1);
      const bool signed_number = sign.kind == Token::Kind::kInteger && sign.text.starts_with('-');
      if (!signed_number && !sign.is("+") && !sign.is("-")) term(in);
      expect_same_column(in, result.target, sign.is("-") ? "X = X -<value>" : "X = X +<value>");
      if (!signed_number) in.take();
      result.kind = sign.is("-") ? Kind::kSubtract : Kind::kAdd;
    }
  }
  result.value = term(in);
  if (whole && result.kind == Kind::kSet && in.accept("+")) {
    expect_same_column(in, result.target, "X = <value> + X");
    result.kind = Kind::kPrepend;
  }
  return result;
}

void json_values(TokenReader& in, Insert& statement) {
  statement.json = marker(in);
  if (!statement.json) statement.json = Term{.kind = Term::Kind::kString, .text = in.string_literal()};
  if (!in.accept(Keyword::kDefault) || in.accept(Keyword::kNull)) return;
  in.expect(Keyword::kUnset);
  statement.default_unset = true;
}

}  // namespace

Insert insert(TokenReader& in) {
  Insert result;
  in.expect(Keyword::kInto);
  result.table = table_name(in);
  if (in.accept(Keyword::kJson)) {
    json_values(in, result);
  } else {
    in.expect("(");
    result.columns = separated_by(",", in, column_name);
    in.expect(")", Keyword::kValues, "(");
    result.values = separated_by(",", in, term);
    in.expect(")");
  }
  result.if_not_exists = in.accept_phrase(Keyword::kIf, Keyword::kNot, Keyword::kExists);
  result.options = using_clause(in);
  return result;
}

Update update(TokenReader& in) {
  Update result;
  result.table = table_name(in);
  result.options = using_clause(in);
  in.expect(Keyword::kSet);
  result.assignments = separated_by(",", in, assignment);
  where_and_if(in, result);
  return result;
}

Delete deletion(TokenReader& in) {
  Delete result;
  if (!in.accept(Keyword::kFrom)) {
    result.targets = separated_by(",", in, target);
    in.expect(Keyword::kFrom);
  }
  result.table = table_name(in);
  if (in.accept_phrase(Keyword::kUsing, Keyword::kTimestamp))
    result.options.timestamp = integer_or_marker(in);
  where_and_if(in, result);
  return result;
}

Batch batch(TokenReader& in) {
  Batch result;
  if (in.accept(Keyword::kUnlogged)) {
    result.kind = Batch::Kind::kUnlogged;
  } else if (in.accept(Keyword::kCounter)) {
    result.kind = Batch::Kind::kCounter;
  }
  in.expect(Keyword::kBatch);
  result.options = using_clause(in);
  while (true) {
    if (in.accept(Keyword::kInsert)) {
      result.statements.emplace_back(insert(in));
    } else if (in.accept(Keyword::kUpdate)) {
      result.statements.emplace_back(update(in));
    } else if (in.accept(Keyword::kDelete)) {
      result.statements.emplace_back(deletion(in));
    } else {
      in.expect(Keyword::kApply, Keyword::kBatch);
      return result;
    }
    in.accept(";");
  }
}

}  // namespace sibila::cql::grammar

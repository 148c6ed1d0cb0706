#include "base/text.h"
#include "cql/grammar.h"

namespace sibila::cql::grammar {
namespace {

/// Takes a word and the `<` after it. Without the bracket the word would name a user type.
bool accept_generic(TokenReader& in, Keyword word) {
  if (!in.peek().is(word) || !in.peek(1).is("<")) return false;
  in.take();
  in.take();
  return true;
}

std::size_t dimension(TokenReader& in) {
  const auto number = parse_integer<std::int32_t>(in.peek().text);
  if (!number) {
    in.fail_expecting("the number of dimensions");
    return 0;
  }
  if (*number <= 0) {
    in.fail(ErrorCode::kInvalid, fmt::format("vectors may only have positive dimensions; given {}", *number));
  }
  in.take();
  return static_cast<std::size_t>(*number);
}

TypeName frozen_type(TokenReader& in) {
  TypeName inner = type(in);
  if (inner.kind == TypeName::Kind::kNative) {
    in.fail(ErrorCode::kSyntax,
            fmt::format("frozen<> is only allowed on collections, tuples, and user-defined types (got {})",
                        inner.name.name));
  }
  inner.frozen = true;
  return inner;
}

}  // namespace

QualifiedName user_type_name(TokenReader& in) {
  QualifiedName name;
  if (in.at_name() && in.peek(1).is(".")) {
    name.keyspace = in.name("a keyspace name");
    in.take();
  }
  const Token token = in.peek();
  if (!may_name_type(token.keyword)) in.fail_expecting("a type");
  if (is_future_type(token.text)) {
    in.fail(ErrorCode::kSyntax, fmt::format("Invalid (reserved) user type name {}", token.text));
  }
  name.name = in.name("a type");
  return name;
}

TypeName type(TokenReader& in) {
  using Kind = TypeName::Kind;
  const TokenReader::Level level(in);
  TypeName result;
  if (accept_generic(in, Keyword::kFrozen)) {
    result = frozen_type(in);
  } else if (accept_generic(in, Keyword::kList)) {
    result = {.kind = Kind::kList};
    result.parts.push_back(type(in));
  } else if (accept_generic(in, Keyword::kSet)) {
    result = {.kind = Kind::kSet};
    result.parts.push_back(type(in));
  } else if (accept_generic(in, Keyword::kMap)) {
    result = {.kind = Kind::kMap};
    result.parts.push_back(type(in));
    in.expect(",");
    result.parts.push_back(type(in));
  } else if (accept_generic(in, Keyword::kTuple)) {
    result = {.kind = Kind::kTuple, .parts = separated_by(",", in, type)};
  } else if (accept_generic(in, Keyword::kVector)) {
    result = {.kind = Kind::kVector};
    result.parts.push_back(type(in));
    in.expect(",");
    result.dimension = dimension(in);
  } else if (in.peek().kind == Token::Kind::kString) {
    in.lacks("types named by a Java class");
    return {.kind = Kind::kJavaClass, .name = {.name = in.string_literal()}};
  } else if (is_native_type(in.peek().keyword) && !in.peek(1).is(".")) {
    return {.kind = Kind::kNative, .name = {.name = in.name("a type")}};
  } else {
    return {.kind = Kind::kUser, .name = user_type_name(in)};
  }
  in.expect(">");
  return result;
}

}  // namespace sibila::cql::grammar

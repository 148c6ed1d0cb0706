#include <algorithm>

#include "base/text.h"
#include "cql/grammar.h"
#include "cql/parser.h"

namespace sibila::cql::grammar {
namespace {

std::string float_text(std::string_view written) {
  const std::string_view magnitude = written.substr(written.starts_with('-') ? 1 : 0);
  if (equals_ignoring_case(magnitude, "nan")) return "NaN";
  if (equals_ignoring_case(magnitude, "infinity")) return written == magnitude ? "Infinity" : "-Infinity";
  return std::string(written);
}

Term system_call(std::string name) {
  return {.kind = Term::Kind::kCall, .text = std::move(name), .keyspace = "system"};
}

/// Reads terms, or the expressions of a SELECT clause, where names are columns.
class Expressions {
 public:
  Expressions(TokenReader& in, bool selecting) : in_(in), selecting_(selecting) {}

  Term sum() {
    const TokenReader::Level level(in_);
    Term left = product();
    while (in_.peek().is("+") || in_.peek().is("-")) {
      // In `SET l = [1] + l` the term ends before the column.
      if (!selecting_ && in_.at_name(1) && !at_call(in_, 1) && !in_.peek(1).is(Keyword::kCast)) break;
      Term call = around(system_call(in_.take().is("+") ? "_add" : "_substract"), std::move(left));
      left = around(std::move(call), product());
    }
    return left;
  }

 private:
  using Kind = Term::Kind;

  Term around(Term parent, Term part) {
    parent.height = std::max(parent.height, part.height + 1);
    if (parent.height > kMaxNesting) in_.fail_too_deep();
    parent.parts.push_back(std::move(part));
    return parent;
  }

  Term product() {
    Term left = signed_operand();
    while (in_.peek().is("*") || in_.peek().is("/") || in_.peek().is("%")) {
      const Token sign = in_.take();
      const char* name = sign.is("*") ? "_multiply" : sign.is("/") ? "_divide" : "_modulo";
      Term call = around(system_call(name), std::move(left));
      left = around(std::move(call), signed_operand());
    }
    return left;
  }

  Term signed_operand() {
    if (!in_.peek().is("-")) return selecting_ ? with_selections(operand()) : operand();
    in_.take();
    const TokenReader::Level level(in_);
    return around(system_call("_negate"), selecting_ ? signed_operand() : operand());
  }

  Term with_selections(Term whole) {
    while (true) {
      if (in_.peek().is(".")) {
        in_.take();
        whole = around({.kind = Kind::kField, .text = field_name(in_)}, std::move(whole));
      } else if (in_.peek().is("[")) {
        in_.take();
        whole = element_or_slice(std::move(whole));
        in_.expect("]");
      } else {
        return whole;
      }
    }
  }

  Term element_or_slice(Term whole) {
    const Term open_end{.kind = Kind::kOpenEnd};
    const bool open_start = in_.peek().is("..");
    Term result = around({.kind = Kind::kElement}, std::move(whole));
    result = around(std::move(result), open_start ? open_end : term(in_));
    if (!in_.accept("..")) return result;
    result.kind = Kind::kSlice;
    return around(std::move(result), !open_start && in_.peek().is("]") ? open_end : term(in_));
  }

  Term operand() {
    if (auto value = constant(in_)) return *std::move(value);
    if (auto value = marker(in_)) return *std::move(value);
    const Token next = in_.peek();
    if (next.is(Keyword::kNull)) {
      in_.take();
      return Term{.kind = Kind::kNull};
    }
    if (next.is("[")) {
      in_.take();
      return listed({.kind = Kind::kList}, "]");
    }
    if (next.is("{")) {
      in_.take();
      return braced();
    }
    if (next.is("(")) return at_hint() ? hint() : tuple();
    if (next.is(Keyword::kCast) && in_.peek(1).is("(")) return cast();
    if (at_call(in_)) return call();
    if (selecting_ && in_.peek(1).is("(")) {
      if (next.is(Keyword::kWritetime)) return cell_property(Kind::kWriteTime);
      if (next.is(Keyword::kMaxwritetime)) return cell_property(Kind::kMaxWriteTime);
      if (next.is(Keyword::kTtl)) return cell_property(Kind::kTtl);
    }
    if (selecting_) return {.kind = Kind::kColumn, .text = column_name(in_)};
    in_.fail_expecting(in_.at_name() ? "a value (text goes between single quotes)" : "a value");
    return {};
  }

  Term listed(Term parent, std::string_view close) {
    if (in_.accept(close)) return parent;
    do {
      parent = around(std::move(parent), sum());
    } while (in_.accept(","));
    in_.expect(close);
    return parent;
  }

  Term tuple() {
    in_.take();
    if (in_.peek().is(")")) in_.fail_expecting("a value");
    return listed({.kind = Kind::kTuple}, ")");
  }

  Term braced() {
    Term result{.kind = in_.at_name() && in_.peek(1).is(":") ? Kind::kUserType : Kind::kSet};
    if (in_.accept("}")) return result;
    do {
      if (result.kind == Kind::kUserType) {
        result.fields.push_back(field_name(in_));
      } else {
        result = around(std::move(result), sum());
        if (result.parts.size() == 1 && in_.peek().is(":")) result.kind = Kind::kMap;
      }
      if (result.kind != Kind::kSet) {
        in_.expect(":");
        result = around(std::move(result), sum());
      }
    } while (in_.accept(","));
    in_.expect("}");
    return result;
  }

  bool at_hint() {
    if (in_.peek(1).kind == Token::Kind::kWord && in_.peek(2).is("<")) return true;
    const bool qualified = in_.at_name(1) && in_.peek(2).is(".");
    const std::size_t name = qualified ? 3 : 1;
    if (!in_.at_name(name) || !in_.peek(name + 1).is(")")) return false;
    const Token after = in_.peek(name + 2);
    return !selecting_ || (at_selector(in_, name + 2) && !after.is("-") && !after.is(Keyword::kAs));
  }

  Term hint() {
    const TokenReader::Level level(in_);
    in_.take();
    Term result{.kind = Kind::kHint, .type = {type(in_)}};
    in_.expect(")");
    return around(std::move(result), operand());
  }

  Term cast() {
    const TokenReader::Level level(in_);
    in_.expect(Keyword::kCast, "(");
    Term result = around({.kind = Kind::kCast}, selecting_ ? sum() : operand());
    in_.expect(Keyword::kAs);
    if (!is_native_type(in_.peek().keyword)) in_.fail_expecting("a native type");
    result.type.push_back(type(in_));
    in_.expect(")");
    return result;
  }

  Term call() {
    Term result{.kind = Kind::kCall};
    if (in_.peek(1).is(".")) {
      result.keyspace = in_.name("a keyspace name");
      in_.take();
    }
    const Token name = in_.take();
    result.text = name.kind == Token::Kind::kWord ? to_lower(name.text) : name.unquoted();
    in_.take();
    if (selecting_ && name.is(Keyword::kCount) && in_.accept("*")) {
      in_.expect(")");
      return system_call("count_rows");
    }
    result = listed(std::move(result), ")");
    const bool counts =
        selecting_ && result.text == "count" && (result.keyspace.empty() || result.keyspace == "system");
    if (counts && result.parts.size() == 1 && result.parts[0].is_constant()) return system_call("count_rows");
    return result;
  }

  Term cell_property(Kind kind) {
    in_.take();
    in_.take();
    Term result = around({.kind = kind}, with_selections({.kind = Kind::kColumn, .text = column_name(in_)}));
    in_.expect(")");
    return result;
  }

  TokenReader& in_;
  bool selecting_;
};

}  // namespace

std::optional<Term> constant(TokenReader& in) {
  using Kind = Term::Kind;
  const auto made = [&](Kind kind, std::string_view text) {
    in.take();
    return Term{.kind = kind, .text = std::string(text)};
  };
  const Token token = in.peek();
  switch (token.kind) {
    case Token::Kind::kString: return made(Kind::kString, token.unquoted());
    case Token::Kind::kInteger: return made(Kind::kInteger, token.text);
    case Token::Kind::kFloat: return made(Kind::kFloat, float_text(token.text));
    case Token::Kind::kUuid: return made(Kind::kUuid, token.text);
    case Token::Kind::kHex: return made(Kind::kHex, token.text.substr(2));
    case Token::Kind::kDuration: return made(Kind::kDuration, token.text);
    default: break;
  }
  if (token.is(Keyword::kTrue) || token.is(Keyword::kFalse)) return made(Kind::kBoolean, token.text);
  return std::nullopt;
}

std::optional<Term> marker(TokenReader& in) {
  if (!in.peek().is("?") && !in.peek().is(":")) return std::nullopt;
  std::optional<std::string> name;
  if (in.take().is(":")) name = in.name("a marker name");
  return Term{.kind = Term::Kind::kMarker, .marker = in.add_marker(std::move(name))};
}

Term term(TokenReader& in) {
  return Expressions(in, false).sum();
}

Term selector(TokenReader& in) {
  return Expressions(in, true).sum();
}

Term integer_or_marker(TokenReader& in) {
  if (auto value = marker(in)) return *std::move(value);
  if (in.peek().kind != Token::Kind::kInteger) in.fail_expecting("an integer");
  return constant(in).value_or(Term{});
}

bool at_call(TokenReader& in, std::size_t ahead) {
  if (in.at_name(ahead) && in.peek(ahead + 1).is(".")) ahead += 2;
  const Token name = in.peek(ahead);
  const bool named = name.kind == Token::Kind::kWord ? may_name_function(name.keyword) : in.at_name(ahead);
  return named && in.peek(ahead + 1).is("(");
}

bool at_selector(TokenReader& in, std::size_t ahead) {
  const Token token = in.peek(ahead);
  if (token.kind == Token::Kind::kSymbol) {
    return token.text.size() == 1 && std::string_view("([{?:-").contains(token.text[0]);
  }
  if (!is_reserved(token.keyword)) return token.kind != Token::Kind::kEnd;
  return token.is(Keyword::kNull) || token.is(Keyword::kTrue) || token.is(Keyword::kFalse) ||
         token.is(Keyword::kToken);
}

}  // namespace sibila::cql::grammar

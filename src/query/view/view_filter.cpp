#include "query/view/view_filter.h"

#include <algorithm>

#include "cql/print.h"
#include "cql/print_view.h"
#include "model/filter.h"
#include "types/value.h"

namespace sibila::query {
namespace {

using cql::Operator;
using types::TypeKind;

std::size_t first_character_size(std::string_view text) {
  const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
  return static_cast<std::size_t>(std::find_if_not(text.begin() + 1, text.end(), continues) - text.begin());
}

/// SQL's: % is any text, _ is any one character, and a backslash makes the next character plain.
bool is_like(std::string_view text, std::string_view pattern) {
  // After a mismatch, the last % takes one more character. Earlier ones need never be tried again.
  std::optional<std::string_view> after_percent;
  std::string_view untaken;
  while (!text.empty() || pattern.starts_with('%')) {
    const std::size_t plain = pattern.size() > 1 && pattern.starts_with('\\') ? 1 : 0;
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      after_percent = pattern;
      untaken = text;
    } else if (pattern.starts_with('_')) {
      pattern.remove_prefix(1);
      text.remove_prefix(first_character_size(text));
    } else if (!pattern.empty() && pattern[plain] == text.front()) {
      pattern.remove_prefix(plain + 1);
      text.remove_prefix(1);
    } else if (after_percent) {
      untaken.remove_prefix(first_character_size(untaken));
      text = untaken;
      pattern = *after_percent;
    } else {
      return false;
    }
  }
  return pattern.empty();
}

bool is_met_by_order(Operator op, int order) {
  switch (op) {
    case Operator::kLt: return order < 0;
    case Operator::kLte: return order <= 0;
    case Operator::kGt: return order > 0;
    case Operator::kGte: return order >= 0;
    case Operator::kNotEq: return order != 0;
    default: return order == 0;
  }
}

/// What a subject is compared with.
Result<types::TypePtr> operand_type(const Expression& subject, Operator op) {
  const types::Type& type = *subject.type;
  const auto refusal = [&] {
    return invalid("{} is of type {}, so a view cannot test it with {}", subject.name, types::to_cql(type),
                   cql::to_cql(op));
  };
  switch (op) {
    case Operator::kContains:
      if (!type.is_collection()) return refusal();
      return type.parts.back();
    case Operator::kContainsKey:
      if (type.kind != TypeKind::kMap) return refusal();
      return type.parts.front();
    case Operator::kLike:
      if (type.kind != TypeKind::kText && type.kind != TypeKind::kAscii) return refusal();
      return subject.type;
    default:
      const bool orders = op >= Operator::kLt && op <= Operator::kGte;
      if (type.is_multi_cell() || (orders && type.contains(TypeKind::kDuration))) return refusal();
      return subject.type;
  }
}

Result<Bytes> bind_constant(const cql::Term& term, const Receiver& receiver, Binder& binder) {
  Expression value = TRY(binder.term(term, receiver));
  if (value.kind != Expression::Kind::kConstant)
    return invalid("A view compares only with constants, and {} changes", cql::write_selector(term));
  if (!value.constant) return invalid("Nothing compares with null: write {} IS NULL", receiver.name);
  return *std::move(value.constant);
}

bool calls_token(const cql::Term& term) {
  return (term.kind == cql::Term::Kind::kCall && term.text == "token") ||
         std::ranges::any_of(term.parts, calls_token);
}

bool is_same_constant(const types::Type& type, BytesView before, BytesView after) {
  return before == after || (types::validate(type, before) && types::compare(type, before, after) == 0);
}

}  // namespace

Result<Expression> bind_view_selector(const cql::Term& term, Binder& binder) {
  if (calls_token(term)) return invalid("A view cannot compute token(). To spread rows, use hash_shard()");
  Expression bound = TRY(binder.selector(term));
  bool changes = false;
  bound.walk([&](const Expression& part) {
    using enum Expression::Kind;
    changes = changes || part.kind == kWriteTime || part.kind == kMaxWriteTime || part.kind == kTtl ||
              (part.function && !part.function->pure);
  });
  if (!changes) return bound;
  return invalid("A view cannot hold {}, which changes while the row's values stay", bound.name);
}

bool computes_alike(const Expression& before, const Expression& after) {
  if (before.kind != after.kind || before.index != after.index ||
      before.constant.has_value() != after.constant.has_value())
    return false;
  if (before.constant && after.constant && !is_same_constant(*after.type, *before.constant, *after.constant))
    return false;
  // A function may show its argument's fields, as to_json() does.
  const auto is_same_type = [](const Expression& a, const Expression& b) { return *a.type == *b.type; };
  if (before.kind == Expression::Kind::kCall && !std::ranges::equal(before.parts, after.parts, is_same_type))
    return false;
  return std::ranges::equal(before.parts, after.parts, computes_alike);
}

Value evaluate_for_view(const Expression& expression, const Scope& scope) {
  return evaluate(expression, scope).value_or(std::nullopt);
}

Result<ViewFilter> ViewFilter::bind(const cql::ViewCondition& condition, Binder& binder) {
  ViewFilter filter;
  filter.kind_ = condition.kind;
  for (const cql::ViewCondition& part : condition.parts) filter.parts_.push_back(TRY(bind(part, binder)));
  if (condition.parts.empty()) TRY(filter.bind_test(condition, binder));
  return filter;
}

Result<> ViewFilter::bind_test(const cql::ViewCondition& condition, Binder& binder) {
  const cql::Term& subject = condition.subject;
  if (subject.kind == cql::Term::Kind::kCall && subject.text == "token")
    return invalid("Cannot use token relation when defining a materialized view");
  operator_ = condition.comparison.op;
  const bool is_tuple = subject.kind == cql::Term::Kind::kTuple;
  for (const cql::Term& one : is_tuple ? std::span(subject.parts) : std::span(&subject, 1)) {
    bool has_total = false;
    subjects_.emplace_back(TRY(bind_view_selector(one, binder))).walk([&](const Expression& part) {
      has_total = has_total || part.kind == Expression::Kind::kAggregate;
    });
    if (has_total)
      return invalid("WHERE tests each row, so it cannot have the total {}", subjects_.back().name);
  }
  if (subjects_.size() > 1 && operator_ > Operator::kIn)
    return invalid("{} cannot be applied to a tuple of columns", cql::to_cql(operator_));
  for (const cql::Term& operand : condition.comparison.terms) {
    const bool is_spelled_out = is_tuple && operand.kind == cql::Term::Kind::kTuple;
    const std::span values = is_spelled_out ? std::span(operand.parts) : std::span(&operand, 1);
    if (values.size() != subjects_.size()) {
      return invalid("Expected {} elements in value tuple, but got {}: {}", subjects_.size(), values.size(),
                     cql::to_cql(operand));
    }
    std::vector<Bytes>& constants = operands_.emplace_back();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Receiver receiver{subjects_[i].name, TRY(operand_type(subjects_[i], operator_))};
      constants.push_back(TRY(bind_constant(values[i], receiver, binder)));
    }
  }
  return {};
}

void ViewFilter::list_subjects(std::vector<const Expression*>& subjects) const {
  for (const Expression& subject : subjects_) subjects.push_back(&subject);
  for (const ViewFilter& part : parts_) part.list_subjects(subjects);
}

bool ViewFilter::tests_alike(const ViewFilter& after) const {
  for (std::size_t operand = 0; operand < operands_.size(); ++operand) {
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      const Result<types::TypePtr> type = operand_type(after.subjects_[i], operator_);
      if (!type || !is_same_constant(**type, operands_[operand][i], after.operands_[operand][i]))
        return false;
    }
  }
  return std::ranges::equal(subjects_, after.subjects_, computes_alike) &&
         std::ranges::equal(parts_, after.parts_, &ViewFilter::tests_alike);
}

ViewFilter::Truth ViewFilter::test(const Scope& scope) const {
  if (kind_ == Kind::kComparison) return compare(scope);
  if (kind_ == Kind::kIsNull) return !evaluate_for_view(subjects_.front(), scope);
  if (kind_ == Kind::kNot) return parts_.front().test(scope).transform(std::logical_not());
  const bool decisive = kind_ == Kind::kOr;
  Truth so_far = !decisive;
  for (const ViewFilter& part : parts_) {
    const Truth truth = part.test(scope);
    if (truth == decisive) return truth;
    if (!truth) so_far.reset();
  }
  return so_far;
}

ViewFilter::Truth ViewFilter::compare(const Scope& scope) const {
  if (operator_ == Operator::kIsNotNull) return evaluate_for_view(subjects_.front(), scope).has_value();
  std::vector<Bytes> values;
  for (const Expression& subject : subjects_) {
    Value value = evaluate_for_view(subject, scope);
    if (!value) return std::nullopt;
    values.push_back(*std::move(value));
  }
  if (operator_ == Operator::kLike) return is_like(values.front(), operands_.front().front());
  if (operator_ == Operator::kContains || operator_ == Operator::kContainsKey) {
    using Test = model::Predicate::Kind;
    const schema::Column collection{.type = subjects_.front().type};
    const Test kind = operator_ == Operator::kContains ? Test::kContains : Test::kContainsKey;
    return model::holds({&collection, kind, operands_.front()}, values.front());
  }
  return std::ranges::any_of(operands_, [&](const std::vector<Bytes>& operand) {
    int order = 0;
    for (std::size_t i = 0; i < values.size() && order == 0; ++i)
      order = types::compare(*subjects_[i].type, values[i], operand[i]);
    return is_met_by_order(operator_, order);
  });
}

}  // namespace sibila::query

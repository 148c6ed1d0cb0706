#include <algorithm>

#include "query/ddl/ddl.h"
#include "query/expression/binder.h"
#include "query/expression/constant.h"
#include "query/names.h"

namespace sibila::query {
namespace {

bool holds_all_of(const types::Type& wide, const types::Type& narrow) {
  using enum types::TypeKind;
  return wide == narrow || (wide.kind == kText && narrow.kind == kAscii) ||
         (wide.kind == kVarint && (narrow.kind == kInt || narrow.kind == kBigint));
}

}  // namespace

types::Fit Binder::fit(const cql::Term& term, const types::Type& type) {
  using Kind = cql::Term::Kind;
  using types::Fit;
  if (term.is_constant()) return constant_fit(term, type);
  if (term.kind == Kind::kNull || term.kind == Kind::kMarker) return Fit::kWeak;
  if (term.kind < Kind::kHint) return literal_fit(term, type);
  if (term.kind == Kind::kCall && (!selecting_ || functions::takes_receivers_type(term.text))) {
    // A call that cannot be resolved passes here, so that binding it gives the better message.
    const auto function = resolve(term, std::make_shared<const types::Type>(type));
    if (!function || functions::takes_receivers_type(term.text)) return Fit::kWeak;
    return types::fit(*(*function)->result, type);
  }
  const Result<types::TypePtr> own = own_type(term, false);
  return own && *own ? types::fit(**own, type) : Fit::kNone;
}

types::Fit Binder::literal_fit(const cql::Term& term, const types::Type& type) {
  using Kind = cql::Term::Kind;
  using types::Fit;
  using types::TypeKind;
  bool shape_suits = false;
  switch (term.kind) {
    case Kind::kList:
      shape_suits = type.kind == TypeKind::kList ||
                    (type.kind == TypeKind::kVector && type.dimension == term.parts.size());
      break;
    case Kind::kSet:
      shape_suits = type.kind == TypeKind::kSet || (type.kind == TypeKind::kMap && term.parts.empty());
      break;
    case Kind::kMap: shape_suits = type.kind == TypeKind::kMap; break;
    case Kind::kTuple:
      if (term.parts.size() == 1 && type.kind != TypeKind::kTuple) return fit(term.parts[0], type);
      shape_suits = (type.kind == TypeKind::kTuple || type.kind == TypeKind::kUser) &&
                    term.parts.size() <= type.parts.size();
      break;
    default:
      if (selecting_ && type.kind == TypeKind::kMap) return Fit::kWeak;
      shape_suits = type.kind == TypeKind::kUser;
  }
  if (!shape_suits) return Fit::kNone;
  Fit least = term.parts.empty() || term.kind >= Kind::kTuple ? Fit::kWeak : Fit::kExact;
  for (std::size_t i = 0; i < term.parts.size() && least != Fit::kNone; ++i) {
    const auto which = term.kind == Kind::kUserType ? type.find_field(term.fields[i]) : i % type.parts.size();
    if (which) least = std::min(least, fit(term.parts[i], *type.parts[*which]));
  }
  return least;
}

Result<types::TypePtr> Binder::own_type(const cql::Term& term, bool guess) {
  using Kind = cql::Term::Kind;
  if (term.is_constant()) return guess ? preferred_type(term) : nullptr;
  switch (term.kind) {
    case Kind::kNull:
    case Kind::kMarker: return nullptr;
    case Kind::kList:
    case Kind::kSet:
    case Kind::kMap:
    case Kind::kTuple:
    case Kind::kUserType: return literal_type(term, guess);
    case Kind::kHint:
    case Kind::kCast: return named_type(term);
    case Kind::kCall: {
      const Result<functions::FunctionPtr> function = resolve(term, nullptr);
      if (function) return (*function)->result;
      if (selecting_ && !functions::takes_receivers_type(term.text)) return Failure(function.error());
      return nullptr;
    }
    case Kind::kColumn: return TRY(find_column(*table_, term.text))->type;
    default: return selection_type(term);
  }
}

Result<types::TypePtr> Binder::selection_type(const cql::Term& term) {
  if (const auto found = selection_types_.find(&term); found != selection_types_.end()) return found->second;
  // Binding numbers aggregates, and this one is thrown away.
  const std::size_t aggregates = aggregates_;
  const Result<Expression> bound = selection(term);
  aggregates_ = aggregates;
  const Result<types::TypePtr> type = bound ? Result<types::TypePtr>(bound->type) : Failure(bound.error());
  return selection_types_.emplace(&term, type).first->second;
}

Result<types::TypePtr> Binder::literal_type(const cql::Term& term, bool guess) {
  using Kind = cql::Term::Kind;
  std::vector<types::TypePtr> parts(term.kind == Kind::kMap ? 2 : 1);
  if (term.kind == Kind::kTuple) parts.resize(term.parts.size());
  if (term.kind == Kind::kUserType || (term.kind == Kind::kMap && selecting_)) return nullptr;
  if (term.kind == Kind::kSet && selecting_) guess = false;
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    types::TypePtr& known = parts[i % parts.size()];
    const types::TypePtr type = TRY(own_type(term.parts[i], guess));
    if (!type || (known && (!guess || holds_all_of(*known, *type)))) continue;
    // Guesses must agree: [1, 3000000000] has no type.
    if (known && !holds_all_of(*type, *known)) return nullptr;
    known = type;
  }
  if (std::ranges::find(parts, nullptr) != parts.end()) return nullptr;
  switch (term.kind) {
    case Kind::kList: return types::list_of(parts[0], true);
    case Kind::kSet: return types::set_of(parts[0], true);
    case Kind::kMap: return types::map_of(parts[0], parts[1], true);
    default: return parts.size() == 1 ? parts[0] : types::tuple_of(std::move(parts));
  }
}

Result<types::TypePtr> Binder::named_type(const cql::Term& term) const {
  return ddl::resolve_type(term.type[0], *schema_.find_keyspace(table_->keyspace));
}

Result<functions::FunctionPtr> Binder::resolve(const cql::Term& call, const types::TypePtr& receiver) {
  const bool receiver_counts = receiver && (!selecting_ || functions::takes_receivers_type(call.text));
  const std::pair key(&call, receiver_counts ? types::to_cql(*receiver) : "");
  if (const auto found = resolved_.find(key); found != resolved_.end()) return found->second;
  const auto work_out = [&]() -> Result<functions::FunctionPtr> {
    std::vector<functions::Argument> arguments;
    for (const cql::Term& part : call.parts) {
      arguments.push_back({.text = [this, &part] { return echo(part); },
                           .type = TRY(own_type(part, true)),
                           .is_marker = part.kind == cql::Term::Kind::kMarker,
                           .fit = [this, &part](const types::Type& type) { return fit(part, type); }});
    }
    return functions::resolve(
        {call.keyspace, call.text, arguments, receiver_counts ? receiver : nullptr, *table_, selecting_});
  };
  return resolved_.emplace(key, work_out()).first->second;
}

}  // namespace sibila::query

#include <algorithm>

#include "query/expression/binder.h"

namespace sibila::query {

/// `complaint` opens the message if the term does not suit.
Result<Expression> Binder::part(const cql::Term& term, const Receiver& receiver,
                                const std::string& complaint) {
  if (fit(term, *receiver.type) != types::Fit::kNone) return bind(term, receiver);
  if (selecting_ && term.is_constant()) return bind(term, {"[selection]", receiver.type});
  TRY(own_type(term, false));
  return invalid("{}{} is not of type {}", complaint, complaint.ends_with(' ') ? echo(term) : "",
                 types::to_cql(*receiver.type));
}

Result<Expression> Binder::collection(const cql::Term& term, const Receiver& receiver) {
  using Kind = Expression::Kind;
  using types::TypeKind;
  const types::Type& type = *receiver.type;
  Expression result{.kind = Kind::kMap, .type = receiver.type};
  std::string_view spelled = "map";
  TypeKind wanted = TypeKind::kMap;
  if (term.kind == cql::Term::Kind::kList && type.kind == TypeKind::kVector) {
    std::tie(result.kind, spelled, wanted) = std::tuple(Kind::kVector, "vector", TypeKind::kVector);
  } else if (term.kind == cql::Term::Kind::kList) {
    if (type.kind != TypeKind::kList) {
      return invalid("Unexpected receiver type '{}'; only list and vector are expected", types::to_cql(type));
    }
    std::tie(result.kind, spelled, wanted) = std::tuple(Kind::kList, "list", TypeKind::kList);
  } else if (term.kind == cql::Term::Kind::kSet && !(term.parts.empty() && type.kind == TypeKind::kMap)) {
    std::tie(result.kind, spelled, wanted) = std::tuple(Kind::kSet, "set", TypeKind::kSet);
  }
  if (type.kind != wanted) {
    return invalid("Invalid {} literal for {} of type {}", spelled, receiver.name, types::to_cql(type));
  }
  if (wanted == TypeKind::kVector && term.parts.size() != type.dimension) {
    return invalid("Invalid vector literal for {} of type {}; expected {} elements, but given {}",
                   receiver.name, types::to_cql(type), type.dimension, term.parts.size());
  }
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const std::size_t which = i % type.parts.size();
    const std::string_view role = wanted == TypeKind::kMap && which == 0 ? "key" : "value";
    const Receiver inner{fmt::format("{}({})", role, receiver.name), type.parts[which]};
    result.parts.push_back(TRY(part(
        term.parts[i], inner, fmt::format("Invalid {} literal for {}: {} ", spelled, receiver.name, role))));
  }
  bool has_marker = false;
  result.walk([&](const Expression& inside) { has_marker = has_marker || inside.kind == Kind::kMarker; });
  if (has_marker && !selecting_ && wanted != TypeKind::kVector) {
    return invalid("Invalid {} literal for {}: bind variables are not supported inside collection literals",
                   spelled, receiver.name);
  }
  return result;
}

Result<Expression> Binder::tuple(const cql::Term& term, const Receiver& receiver) {
  const types::Type& type = *receiver.type;
  if (type.kind != types::TypeKind::kTuple && type.kind != types::TypeKind::kUser) {
    return invalid("Invalid tuple type literal for {} of type {}", receiver.name, types::to_cql(type));
  }
  if (term.parts.size() > type.parts.size()) {
    return invalid("Invalid tuple literal for {}: too many elements. Type {} expects {} but got {}",
                   receiver.name, types::to_cql(type), type.parts.size(), term.parts.size());
  }
  Expression result{.kind = Expression::Kind::kTuple, .type = receiver.type};
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    result.parts.push_back(
        TRY(part(term.parts[i], {fmt::format("{}[{}]", receiver.name, i), type.parts[i]},
                 fmt::format("Invalid tuple literal for {}: component {}", receiver.name, i))));
  }
  return result;
}

Result<Expression> Binder::user_value(const cql::Term& term, const Receiver& receiver) {
  const types::Type& type = *receiver.type;
  if (selecting_ && type.kind == types::TypeKind::kMap) {
    Expression map{.kind = Expression::Kind::kMap, .type = receiver.type};
    for (std::size_t i = 0; i < term.parts.size(); ++i) {
      const cql::Term key{.kind = cql::Term::Kind::kColumn, .text = term.fields[i]};
      const std::string complaint = fmt::format("Invalid map literal for {}: ", receiver.name);
      map.parts.push_back(TRY(part(key, {receiver.name, type.parts[0]}, complaint + "key ")));
      map.parts.push_back(TRY(part(term.parts[i], {receiver.name, type.parts[1]}, complaint + "value ")));
    }
    return map;
  }
  if (type.kind != types::TypeKind::kUser) {
    return invalid("Invalid user type literal for {} of type {}", receiver.name, types::to_cql(type));
  }
  Expression result{.kind = Expression::Kind::kTuple, .type = receiver.type};
  for (const types::TypePtr& field_type : type.parts) result.parts.push_back({.type = field_type});
  for (std::size_t i = 0; i < term.parts.size(); ++i) {
    const std::string& name = term.fields[i];
    const std::optional<std::size_t> position = type.find_field(name);
    if (!position) return invalid("Unknown field '{}' in value of user defined type {}", name, type.name);
    result.parts[*position] =
        TRY(part(term.parts[i], {receiver.name + "." + name, type.parts[*position]},
                 fmt::format("Invalid user type literal for {}: field {}", receiver.name, name)));
  }
  return result;
}

}  // namespace sibila::query

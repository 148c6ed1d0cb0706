#include <algorithm>
#include <cmath>

#include "query/functions/catalog.h"
#include "types/scalar.h"

namespace sibila::query::functions {
namespace {

struct Products {
  float dot = 0;
  float left_squared = 0;
  float right_squared = 0;
  float distance_squared = 0;
};

Products products_of(BytesView left, BytesView right) {
  Products sums;
  for (std::size_t at = 0; at < left.size(); at += sizeof(float)) {
    const float a = types::decode_float(left.substr(at));
    const float b = types::decode_float(right.substr(at));
    sums.dot += a * b;
    sums.left_squared += a * a;
    sums.right_squared += b * b;
    sums.distance_squared += (a - b) * (a - b);
  }
  return sums;
}

using Score = Result<float> (*)(const Products&);

Result<Function> similarity(const Call& call, Score score) {
  constexpr std::string_view kSignature = "vector<float, n>, vector<float, n>";
  const bool second_tells =
      call.arguments.size() == 2 && call.arguments[1].type &&
      (!call.arguments[0].type || call.arguments[1].type->kind == types::TypeKind::kVector);
  const Argument& telling = call.arguments.empty() ? Argument() : call.arguments[second_tells ? 1 : 0];
  const types::TypePtr type = TRY(argument_type(call, second_tells ? 1 : 0, 2, kSignature));
  const types::TypePtr& element = types::native(types::TypeKind::kFloat);
  types::TypePtr vector = type;
  // A literal is inferred to be a list, and only its length says which vector it can be.
  constexpr std::size_t kMaxDimension = 8192;
  for (std::size_t size = 1; vector->kind == types::TypeKind::kList && size <= kMaxDimension; ++size) {
    if (const auto sized = types::vector_of(element, size); telling.fit(*sized) != types::Fit::kNone)
      vector = sized;
  }
  if (vector->kind != types::TypeKind::kVector || *vector->parts[0] != *element) {
    return invalid("Function system.{} requires a float vector argument, but found argument {} of type {}",
                   call.name, telling.text(), types::to_cql(*type));
  }
  for (const Argument& argument : call.arguments) {
    if (argument.fit(*vector) == types::Fit::kNone)
      return invalid("All arguments must have the same vector dimensions");
  }
  return strict({}, {vector, vector}, element, [score](Arguments arguments) -> Result<Value> {
    return types::encode_float(TRY(score(products_of(*arguments[0], *arguments[1]))));
  });
}

Result<float> cosine(const Products& sums) {
  if (sums.left_squared == 0 || sums.right_squared == 0) {
    return invalid("Function system.similarity_cosine doesn't support all-zero vectors.");
  }
  return (1 + static_cast<float>(sums.dot / std::sqrt(double{sums.left_squared} * sums.right_squared))) / 2;
}

Result<float> euclidean(const Products& sums) {
  return 1 / (1 + sums.distance_squared);
}

Result<float> dot_product(const Products& sums) {
  return (1 + sums.dot) / 2;
}

}  // namespace

void add_vector_functions(Catalog& catalog) {
  catalog.add("similarity_cosine", [](const Call& call) { return similarity(call, cosine); });
  catalog.add("similarity_euclidean", [](const Call& call) { return similarity(call, euclidean); });
  catalog.add("similarity_dot_product", [](const Call& call) { return similarity(call, dot_product); });
}

}  // namespace sibila::query::functions

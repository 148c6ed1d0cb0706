// The functions that hide a value, or a part of it.

#include <openssl/evp.h>
#include <unicode/unistr.h>

#include "base/text.h"
#include "query/functions/catalog.h"
#include "query/functions/number.h"
#include "types/composite.h"
#include "types/duration.h"
#include "types/scalar.h"
#include "types/uuid.h"

namespace sibila::query::functions {
namespace {

using enum types::TypeKind;

constexpr std::size_t kLargestMask = 16 << 20;

/// What stands for any value of the type.
Result<Bytes> default_mask(const types::Type& type) {
  std::vector<Value> parts;
  std::size_t size = 0;
  if (!type.is_collection()) {
    for (const types::TypePtr& part : type.parts)
      size += parts.emplace_back(TRY(default_mask(*part)))->size();
  }
  if ((size + 1) * std::max<std::size_t>(type.dimension, 1) > kLargestMask)
    return invalid("The default mask of that type would be over {} MiB", kLargestMask >> 20);
  switch (type.kind) {
    case kAscii:
    case kText: return "****";
    case kBlob: return Bytes();
    case kBoolean: return types::encode_boolean(false);
    case kCounter:
    case kTime:
    case kTimestamp: return types::encode_bigint(0);
    case kDate: return types::encode_date(0);
    case kDuration: return types::encode_duration({});
    case kInet: return Bytes(4, '\0');
    case kUuid: return Bytes(types::kUuidSize, '\0');
    case kTimeuuid: return types::min_timeuuid(0);
    case kList:
    case kMap:
    case kSet: return types::CollectionBuilder().finish();
    case kTuple:
    case kUser: return types::pack_tuple(parts);
    case kVector:
      return types::pack_vector(type, std::vector<BytesView>(type.dimension, parts.front().value()));
    default: return from_integer(type.kind, 0);
  }
}

Function masking_as(Value mask, const types::TypePtr& type) {
  return {.parameters = {type},
          .result = type,
          .call = [shown = std::move(mask)](Arguments, const Context&) -> Result<Value> { return shown; }};
}

Result<Function> mask_null(const Call& call) {
  return masking_as(std::nullopt, TRY(argument_type(call, 0, 1, "any")));
}

Result<Function> mask_default(const Call& call) {
  const types::TypePtr type = TRY(argument_type(call, 0, 1, "any"));
  return masking_as(TRY(default_mask(*type)), type);
}

Result<Function> mask_replace(const Call& call) {
  const bool takes_receivers = call.arguments.size() == 2 && !call.arguments[0].type && call.receiver;
  const types::TypePtr type = takes_receivers ? call.receiver : TRY(argument_type(call, 0, 2, "any, any"));
  return Function{.parameters = {type, type},
                  .result = type,
                  .call = [](Arguments arguments, const Context&) -> Result<Value> { return arguments[1]; }};
}

/// Checks an argument that may have only some types. A marker takes the first. `wanted` names them all.
Result<types::TypePtr> type_among(const Call& call, std::size_t index,
                                  std::initializer_list<types::TypeKind> kinds, std::string_view wanted) {
  const Argument& argument = call.arguments[index];
  if (!argument.type) return types::native(*kinds.begin());
  const auto takes_it = [&](types::TypeKind kind) {
    return types::fit(*argument.type, *types::native(kind)) != types::Fit::kNone;
  };
  if (std::ranges::any_of(kinds, takes_it)) return argument.type;
  return invalid("Function system.{} requires an argument of type {}, but found argument {} of type {}",
                 call.name, wanted, argument.text(), types::to_cql(*argument.type));
}

/// The text of an argument that may be left out. Nothing if it is, or if it is null.
Value optional_text(Arguments arguments, std::size_t index) {
  return index < arguments.size() ? arguments[index] : std::nullopt;
}

/// Cassandra counts in units of UTF-16. Half a character, or what `is_ascii` forbids, becomes a question
/// mark.
Result<Value> mask_part(std::string_view name, bool is_ascii, Arguments arguments) {
  const Bytes given_padding = optional_text(arguments, 3).value_or("*");
  const auto padding = icu::UnicodeString::fromUTF8(given_padding);
  if (padding.length() != 1) {
    return invalid(
        "The padding argument for function system.{} should be single-character, but '{}' has {} characters.",
        name, given_padding, padding.length());
  }
  if (!arguments[0]) return Value();
  const auto count = [](const Value& value) {
    return value && !value->empty() ? types::decode_integer(*value) : 0;
  };
  auto text = icu::UnicodeString::fromUTF8(*arguments[0]);
  const std::int64_t inner_start = count(arguments[1]);
  const std::int64_t inner_end = text.length() - count(arguments[2]);
  for (std::int32_t at = 0; at < text.length(); ++at) {
    const bool is_inner = at >= inner_start && at < inner_end;
    if (is_inner == (name == "mask_inner")) text.setCharAt(at, padding[0]);
  }
  for (std::int32_t at = 0; at < text.length(); ++at) {
    if (U_IS_SURROGATE(text.char32At(at)) || (is_ascii && text[at] > 0x7F)) text.setCharAt(at, u'?');
  }
  Bytes masked;
  text.toUTF8String(masked);
  return masked;
}

Result<Function> partial_mask(const Call& call) {
  if (call.arguments.size() != 3 && call.arguments.size() != 4) {
    return invalid(
        "Invalid number of arguments for function system.{}([text|varchar|ascii], int, int, [text])",
        call.name);
  }
  const types::TypePtr type = TRY(type_among(call, 0, {kText, kAscii}, "[text|varchar|ascii]"));
  std::vector parameters{type};
  for (std::size_t i = 1; i < call.arguments.size(); ++i) {
    const types::TypePtr& wanted = parameters.emplace_back(types::native(i < 3 ? kInt : kText));
    TRY(type_among(call, i, {wanted->kind}, types::to_cql(*wanted)));
  }
  if (type->kind != kText && type->kind != kAscii)
    return invalid("Function system.{} masks only text, and not {}", call.name, types::to_cql(*type));
  return Function{.parameters = std::move(parameters),
                  .result = type,
                  .call = [name = std::string(call.name), type](Arguments arguments, const Context&) {
                    return mask_part(name, type->kind == kAscii, arguments);
                  }};
}

/// By the names that Java has for them.
Result<const EVP_MD*> digest_named(std::string_view name) {
  static const std::map<std::string_view, const EVP_MD* (*)()> digests{{"md5", EVP_md5},
                                                                       {"sha", EVP_sha1},
                                                                       {"sha1", EVP_sha1},
                                                                       {"sha-1", EVP_sha1},
                                                                       {"sha224", EVP_sha224},
                                                                       {"sha-224", EVP_sha224},
                                                                       {"sha256", EVP_sha256},
                                                                       {"sha-256", EVP_sha256},
                                                                       {"sha384", EVP_sha384},
                                                                       {"sha-384", EVP_sha384},
                                                                       {"sha512", EVP_sha512},
                                                                       {"sha-512", EVP_sha512},
                                                                       {"sha-512/224", EVP_sha512_224},
                                                                       {"sha-512/256", EVP_sha512_256},
                                                                       {"sha3-224", EVP_sha3_224},
                                                                       {"sha3-256", EVP_sha3_256},
                                                                       {"sha3-384", EVP_sha3_384},
                                                                       {"sha3-512", EVP_sha3_512}};
  const auto found = digests.find(to_lower(name));
  if (found == digests.end()) return invalid("Hash algorithm not found: {}", name);
  return found->second();
}

Result<Value> hash_of(Arguments arguments, const Context& /*context*/) {
  const EVP_MD* digest = TRY(digest_named(optional_text(arguments, 1).value_or("SHA-256")));
  if (!arguments[0]) return Value();
  std::array<unsigned char, EVP_MAX_MD_SIZE> hash{};
  unsigned size = 0;
  if (EVP_Digest(arguments[0]->data(), arguments[0]->size(), hash.data(), &size, digest, nullptr) != 1)
    return invalid("This system's OpenSSL does not allow {}", EVP_MD_get0_name(digest));
  return Bytes(hash.begin(), hash.begin() + size);
}

Result<Function> mask_hash(const Call& call) {
  const bool has_algorithm = call.arguments.size() == 2;
  std::vector parameters{TRY(argument_type(call, 0, has_algorithm ? 2 : 1, "any, [text]"))};
  if (has_algorithm) {
    TRY(type_among(call, 1, {kText}, "text"));
    parameters.push_back(types::native(kText));
  }
  return Function{.parameters = std::move(parameters), .result = types::native(kBlob), .call = hash_of};
}

}  // namespace

void add_masking_functions(Catalog& catalog) {
  catalog.add("mask_null", mask_null);
  catalog.add("mask_default", mask_default);
  catalog.add("mask_replace", mask_replace);
  catalog.add("mask_inner", partial_mask);
  catalog.add("mask_outer", partial_mask);
  catalog.add("mask_hash", mask_hash);
}

}  // namespace sibila::query::functions

#include <algorithm>
#include <array>
#include <cmath>

#include "tabular/words.h"
#include "tools/files/scanner.h"
#include "tools/files/table.h"
#include "tools/files/values.h"
#include "types/composite.h"
#include "types/literal.h"
#include "types/scalar.h"
#include "types/value.h"

namespace sibila::tools::files {
namespace {

using types::Type;
using types::TypeKind;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words,
                             [text](std::string_view word) { return equals_ignoring_case(text, word); });
}

Result<Bytes> read_constant(const Type& type, std::string_view text) {
  Result<Bytes> value = types::parse_scalar(type, text);
  if (value) return value;
  return invalid("is {} {}", is_numeric(type) ? "out of range for" : "no valid", types::to_cql(type));
}

Result<Bytes> read_boolean(std::string_view text) {
  if (is_one_of(text, {"true", "t", "yes", "y", "1", "verdadero", "sí", "si", "wahr", "vrai"}))
    return types::encode_boolean(true);
  if (is_one_of(text, {"false", "f", "no", "n", "0", "falso", "falsch", "faux"}))
    return types::encode_boolean(false);
  return invalid("is neither true nor false");
}

Result<Bytes> read_floating(const Type& type, std::string_view text, const Spelling& spelling) {
  if (!is_digit(text.back())) {
    if (is_one_of(text, {"nan"})) return read_constant(type, "NaN");
    if (is_one_of(text, {"infinity", "+infinity", "inf", "+inf"})) return read_constant(type, "Infinity");
    if (is_one_of(text, {"-infinity", "-inf"})) return read_constant(type, "-Infinity");
  }
  Bytes value = TRY(read_constant(type, TRY(plain_number(text, spelling, false))));
  if (std::isinf(type.kind == TypeKind::kFloat ? types::decode_float(value) : types::decode_double(value)))
    return invalid("is out of range for {}", types::to_cql(type));
  return value;
}

/// `text` is trimmed and not empty. An error is the rest of a sentence about it.
Result<Bytes> read_trimmed(const Type& type, std::string_view text, const Spelling& spelling) {
  using enum TypeKind;
  switch (type.kind) {
    case kBoolean: return read_boolean(text);
    case kFloat:
    case kDouble: return read_floating(type, text, spelling);
    case kTimestamp: return types::encode_bigint(TRY(read_timestamp(text, spelling)));
    case kDate: return types::encode_date(TRY(read_date(text, spelling)));
    case kTime: return types::encode_bigint(TRY(read_time(text)));
    case kDuration: return types::encode_duration(TRY(read_duration(text)));
    case kBlob:
      // Bare digits could as well be base64, or the bytes themselves.
      if (!is_one_of(text.substr(0, 2), {"0x", "\\x"})) return invalid("is no blob, such as 0xcafe");
      return read_constant(type, text.substr(2));
    default:
      if (!is_numeric(type) || std::ranges::all_of(text, is_digit)) return read_constant(type, text);
      return read_constant(type, TRY(plain_number(text, spelling, type.kind != kDecimal)));
  }
}

Result<Bytes> read_scalar(const Type& type, std::string_view text, const Spelling& spelling) {
  if (!is_textual(type)) text = trim(text);
  Result<Bytes> value =
      is_textual(type) || text.empty() ? read_constant(type, text) : read_trimmed(type, text, spelling);
  if (value) return value;
  if (is_one_of(text, {"null", "\\N", "na", "n/a", "#n/a", "none", "nil", "nan", "-"}))
    return needs_option("{0} is no {1}; if it stands for no value, give --null {0}", excerpt(text),
                        types::to_cql(type));
  return fail(value.error().code, "{} {}", excerpt(text), value.error().message);
}

/// It descends only as deep as the type does.
class CompositeReader {
 public:
  CompositeReader(std::string_view text, const Spelling& spelling, std::string_view null_text)
      : in_(text), spelling_(spelling), null_text_(null_text) {
    // Commas part the items here.
    spelling_.decimal_mark = '.';
  }

  Result<Bytes> read_whole(const Type& type) {
    Bytes value = TRY(read_composite(type));
    if (!in_.at_end()) return in_.unexpected("nothing more");
    return value;
  }

 private:
  Result<std::optional<Bytes>> read_nullable(const Type& type, std::string_view stop = ",") {
    if (in_.is_at("\"'")) return TRY(read_value(type, TRY(in_.take_string()), spelling_, null_text_));
    if (in_.is_at("([{")) {
      if (type.is_native()) return in_.unexpected("a value of " + types::to_cql(type));
      return TRY(read_composite(type));
    }
    const std::string_view bare = in_.take_bare(stop);
    if (bare.empty() || bare == null_text_ || is_one_of(bare, {"null"})) return std::nullopt;
    return TRY(read_value(type, bare, spelling_, null_text_));
  }

  /// Of a tuple or a user type, in which cqlsh may write a null as Python does. It quotes every text.
  Result<std::optional<Bytes>> read_field(const Type& type) {
    if (Scanner ahead = in_; ahead.take_bare() == "None") {
      in_ = ahead;
      return std::nullopt;
    }
    return read_nullable(type);
  }

  Result<Bytes> read_element(const Type& type, std::string_view stop = ",") {
    std::optional<Bytes> element = TRY(read_nullable(type, stop));
    if (!element) return invalid("a collection or a vector cannot hold a null");
    return *std::move(element);
  }

  Result<Bytes> read_composite(const Type& type) {
    const bool has_keys = type.kind == TypeKind::kMap || type.kind == TypeKind::kUser;
    if (!in_.is_at(has_keys ? "{" : "([{")) return in_.unexpected(types::to_cql(type) + " in its brackets");
    switch (type.kind) {
      case TypeKind::kMap: return read_map(type);
      case TypeKind::kUser: return read_user(type);
      case TypeKind::kTuple: return read_tuple(type);
      default: return read_sequence(type);
    }
  }

  Result<Bytes> read_sequence(const Type& type) {
    // With bare words allowed, {a: 1} would pass for a set of one text.
    const std::string_view stop = is_textual(*type.parts[0]) ? ":" : ",";
    std::vector<Bytes> elements;
    TRY(in_.take_items([&]() -> Result<> {
      elements.push_back(TRY(read_element(*type.parts[0], stop)));
      return {};
    }));
    if (type.kind == TypeKind::kList) return types::pack_list(elements);
    std::vector<BytesView> views(elements.begin(), elements.end());
    if (type.kind == TypeKind::kSet) return types::pack_set(*type.parts[0], std::move(views));
    if (views.size() != type.dimension)
      return invalid("the vector needs {} elements, and has {}", type.dimension, views.size());
    Bytes vector = types::pack_vector(type, views);
    TRY(types::validate(type, vector));
    return vector;
  }

  Result<Bytes> read_map(const Type& type) {
    const TypeKind key = type.parts[0]->kind;
    const bool has_colons = key == TypeKind::kTime || key == TypeKind::kTimestamp || key == TypeKind::kInet;
    std::vector<std::pair<Bytes, Bytes>> owned;
    TRY(in_.take_items([&]() -> Result<> {
      Bytes first = TRY(read_element(*type.parts[0], has_colons ? ": " : ":"));
      TRY(in_.expect(':'));
      owned.emplace_back(std::move(first), TRY(read_element(*type.parts[1])));
      return {};
    }));
    std::vector<types::MapEntry> entries;
    entries.reserve(owned.size());
    for (const auto& [first, second] : owned) entries.push_back({first, second});
    Bytes map = types::pack_map(*type.parts[0], std::move(entries));
    if (types::collection_size(map) < owned.size()) return invalid("the map has a key twice");
    return map;
  }

  Result<Bytes> read_tuple(const Type& type) {
    std::vector<std::optional<Bytes>> fields;
    TRY(in_.take_items([&]() -> Result<> {
      if (fields.size() == type.parts.size()) return in_.unexpected("the end of the tuple");
      fields.push_back(TRY(read_field(*type.parts[fields.size()])));
      return {};
    }));
    // cqlsh writes a null as nothing.
    if (fields.empty()) fields.emplace_back();
    if (fields.size() < type.parts.size())
      return invalid("the tuple needs {} parts, and has {}", type.parts.size(), fields.size());
    return types::pack_tuple(fields);
  }

  Result<Bytes> read_user(const Type& type) {
    std::vector<std::optional<Bytes>> fields(type.parts.size());
    TRY(in_.take_items([&]() -> Result<> {
      const std::string name = in_.is_at("\"'") ? TRY(in_.take_string()) : std::string(in_.take_bare(":"));
      const std::size_t field = TRY(find_field(type, name));
      TRY(in_.expect(':'));
      if (fields[field]) return invalid("the field {} comes twice", excerpt(name));
      fields[field] = TRY(read_field(*type.parts[field]));
      return {};
    }));
    return types::pack_tuple(fields);
  }

  static Result<std::size_t> find_field(const Type& type, const std::string& name) {
    if (const std::optional<std::size_t> exact = type.find_field(name)) return *exact;
    // cqlsh gives its place in the stead of a name that Python would not take, such as "from".
    for (std::size_t i = 0; name.starts_with("field_") && i < type.parts.size(); ++i) {
      if (name == fmt::format("field_{}_", i)) return i;
    }
    for (const auto key_of : {tabular::name_key, tabular::unaccented_name_key}) {
      const std::string key = key_of(name);
      if (std::ranges::count(type.field_names, key, key_of) == 1)
        return std::ranges::find(type.field_names, key, key_of) - type.field_names.begin();
    }
    return invalid("the type {} has no field {}", type.name, excerpt(name));
  }

  Scanner in_;
  Spelling spelling_;
  std::string_view null_text_;
};

}  // namespace

bool is_numeric(const Type& type) {
  using enum TypeKind;
  constexpr std::array kNumbers{kInt,      kBigint,  kDouble, kFloat,  kDecimal,
                                kSmallint, kTinyint, kVarint, kCounter};
  return std::ranges::find(kNumbers, type.kind) != kNumbers.end();
}

Result<Bytes> read_value(const Type& type, std::string_view text, const Spelling& spelling,
                         std::string_view null_text) {
  if (type.is_native()) return read_scalar(type, text, spelling);
  if (text.empty() && types::validate(type, text)) return Bytes();
  return CompositeReader(text, spelling, null_text).read_whole(type);
}

}  // namespace sibila::tools::files

#include "tools/arrow/field.h"

#include <algorithm>

namespace sibila::tools::arrow {
namespace {

using types::TypeKind;

/// Its form in Arrow, and the bytes of each value if those are fixed.
std::pair<Form, std::size_t> form_of(TypeKind kind) {
  switch (kind) {
    case TypeKind::kBoolean: return {Form::kBoolean, 0};
    case TypeKind::kTinyint: return {Form::kInteger, 1};
    case TypeKind::kSmallint: return {Form::kInteger, 2};
    case TypeKind::kInt: return {Form::kInteger, 4};
    case TypeKind::kBigint:
    case TypeKind::kCounter: return {Form::kInteger, 8};
    case TypeKind::kFloat: return {Form::kFloating, 4};
    case TypeKind::kDouble: return {Form::kFloating, 8};
    case TypeKind::kVarint:
    case TypeKind::kDecimal: return {Form::kDecimal, 16};
    case TypeKind::kDate: return {Form::kDate, 4};
    case TypeKind::kTime: return {Form::kTime, 8};
    case TypeKind::kTimestamp: return {Form::kTimestamp, 8};
    case TypeKind::kUuid:
    case TypeKind::kTimeuuid: return {Form::kUuid, 16};
    case TypeKind::kBlob: return {Form::kBinary, 0};
    case TypeKind::kAscii:
    case TypeKind::kText: return {Form::kString, 0};
    case TypeKind::kInet: return {Form::kAsText, 0};
    case TypeKind::kDuration: return {Form::kDuration, 0};
    case TypeKind::kTuple:
    case TypeKind::kUser: return {Form::kStruct, 0};
    case TypeKind::kList:
    case TypeKind::kSet: return {Form::kList, 0};
    case TypeKind::kMap: return {Form::kMap, 0};
    case TypeKind::kVector: return {Form::kVector, 0};
  }
  std::unreachable();
}

std::string name_of_part(const types::Type& type, std::size_t part) {
  switch (type.kind) {
    case TypeKind::kUser: return type.field_names[part];
    case TypeKind::kTuple: return fmt::format("f{}", part + 1);
    case TypeKind::kMap: return part == 0 ? "key" : "value";
    default: return "item";
  }
}

Field field_of(std::string name, const types::TypePtr& type, int scale) {
  const auto [form, width] = form_of(type->kind);
  Field field{.name = std::move(name), .type = type, .form = form, .width = width};
  if (type->kind == TypeKind::kDecimal) field.scale = scale;
  for (std::size_t i = 0; i < type->parts.size(); ++i)
    field.children.push_back(field_of(name_of_part(*type, i), type->parts[i], scale));
  if (form == Form::kDuration) {
    field.children = {field_of("months", types::native(TypeKind::kInt), 0),
                      field_of("days", types::native(TypeKind::kInt), 0),
                      field_of("nanoseconds", types::native(TypeKind::kBigint), 0)};
  } else if (form == Form::kMap) {
    field.children[0].is_nullable = false;
    field.children = {Field{.name = "entries",
                            .type = types::tuple_of(type->parts),
                            .form = Form::kStruct,
                            .is_nullable = false,
                            .children = field.children}};
  }
  return field;
}

}  // namespace

Field Field::of_column(std::string name, const types::TypePtr& type, const Settings& settings) {
  if (std::ranges::count(settings.text_columns, name) > 0)
    return {.name = std::move(name), .type = type, .form = Form::kAsText};
  return field_of(std::move(name), type, settings.scale);
}

}  // namespace sibila::tools::arrow

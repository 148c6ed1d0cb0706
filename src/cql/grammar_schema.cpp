#include <set>

#include "base/text.h"
#include "cql/grammar.h"
#include "cql/print.h"

namespace sibila::cql::grammar {
namespace {

std::string keyspace_name(TokenReader& in) {
  if (in.peek().is("?")) in.fail(ErrorCode::kSyntax, "Bind variables cannot be used for keyspace names");
  return in.name("a keyspace name");
}

std::string constant_text(const Term& constant) {
  return constant.kind == Term::Kind::kHex ? "0x" + constant.text : constant.text;
}

PropertyMap property_map(TokenReader& in) {
  const Term literal = term(in);
  PropertyMap map;
  if (literal.kind != Term::Kind::kMap && !literal.parts.empty()) {
    in.fail(ErrorCode::kSyntax, fmt::format("Invalid property value: {}", to_cql(literal)));
    return map;
  }
  for (std::size_t i = 0; i + 1 < literal.parts.size(); i += 2) {
    const Term& key = literal.parts[i];
    const Term& value = literal.parts[i + 1];
    if (!key.is_constant()) {
      in.fail(ErrorCode::kSyntax, fmt::format("Invalid property name: {}", to_cql(key)));
    } else if (!value.is_constant()) {
      in.fail(ErrorCode::kSyntax,
              fmt::format("Invalid property value: {} for property: {}", to_cql(value), to_cql(key)));
    } else if (!map.emplace(constant_text(key), constant_text(value)).second) {
      in.fail(ErrorCode::kSyntax, fmt::format("Multiple definition for property {}", key.text));
    }
  }
  return map;
}

void property(TokenReader& in, Properties& all) {
  const std::string name = in.name("an option");
  in.expect("=");
  Properties::mapped_type value;
  if (in.peek().is("{")) {
    value = property_map(in);
  } else if (const auto given = constant(in)) {
    value = constant_text(*given);
  } else if (in.peek().keyword != Keyword::kNone && in.at_name()) {
    value = std::string(in.take().text);
  } else {
    in.fail_expecting("a constant or a map");
  }
  if (!all.emplace(name, std::move(value)).second) {
    in.fail(ErrorCode::kSyntax, fmt::format("Multiple definitions for property '{}'", name));
  }
}

void column_mask(TokenReader& in) {
  if (!in.accept_phrase(Keyword::kMasked, Keyword::kWith)) return;
  in.lacks("data masking");
  if (!in.accept(Keyword::kDefault)) term(in);
}

ColumnDefinition column_definition(TokenReader& in) {
  ColumnDefinition column{
      .name = column_name(in), .type = type(in), .is_static = in.accept(Keyword::kStatic)};
  column_mask(in);
  return column;
}

void table_members(TokenReader& in, CreateTable& table) {
  const auto set_key = [&](PrimaryKey key) {
    if (table.primary_key) {
      in.fail(ErrorCode::kInvalid,
              fmt::format("Multiple PRIMARY KEY specified for table '{}' (exactly one required)",
                          to_cql(table.table)));
    }
    table.primary_key = std::move(key);
  };
  std::set<std::string> declared;
  do {
    if (!table.columns.empty() && (in.peek().is(",") || in.peek().is(")"))) continue;
    if (in.accept_phrase(Keyword::kPrimary, Keyword::kKey)) {
      set_key(primary_key(in));
      continue;
    }
    const std::string& name = table.columns.emplace_back(column_definition(in)).name;
    if (!declared.insert(name).second) {
      in.fail(ErrorCode::kInvalid,
              fmt::format("Duplicate column '{}' declaration for table '{}'", name, to_cql(table.table)));
    }
    if (in.accept_phrase(Keyword::kPrimary, Keyword::kKey)) set_key({.partition = {name}});
  } while (in.accept(","));
}

void clustering_order(TokenReader& in, CreateTable& table) {
  std::set<std::string> ordered;
  for (const ClusteringOrder& order : table.clustering_order) ordered.insert(order.column);
  in.expect("(");
  do {
    ClusteringOrder order{.column = column_name(in), .descending = in.accept(Keyword::kDesc)};
    if (!order.descending) in.expect(Keyword::kAsc);
    if (!ordered.insert(order.column).second) {
      in.fail(ErrorCode::kInvalid,
              fmt::format("Duplicate column '{}' in CLUSTERING ORDER BY clause for table '{}'", order.column,
                          to_cql(table.table)));
    }
    table.clustering_order.push_back(std::move(order));
  } while (in.accept(","));
  in.expect(")");
}

CreateTable create_table(TokenReader& in) {
  CreateTable table;
  table.if_not_exists = if_not_exists(in);
  table.table = table_name(in);
  in.expect("(");
  table_members(in, table);
  in.expect(")");
  table_options(in, table);
  return table;
}

FieldDefinition field_definition(TokenReader& in) {
  return {.name = field_name(in), .type = type(in)};
}

CreateType create_type(TokenReader& in) {
  CreateType result;
  result.if_not_exists = if_not_exists(in);
  result.type = user_type_name(in);
  in.expect("(");
  result.fields.push_back(field_definition(in));
  while (in.accept(",")) {
    if (!in.peek().is(",") && !in.peek().is(")")) result.fields.push_back(field_definition(in));
  }
  in.expect(")");
  return result;
}

IndexTarget index_target(TokenReader& in) {
  using Kind = IndexTarget::Kind;
  if (!in.peek(1).is("(")) return {.column = column_name(in)};
  for (const auto& [word, kind] : {std::pair{Keyword::kValues, Kind::kValues},
                                   {Keyword::kKeys, Kind::kKeys},
                                   {Keyword::kEntries, Kind::kEntries},
                                   {Keyword::kFull, Kind::kFull}}) {
    if (!in.accept_phrase(word, "(")) continue;
    IndexTarget result{.column = column_name(in), .kind = kind};
    in.expect(")");
    return result;
  }
  in.fail_expecting({});
  return {};
}

CreateIndex create_index(TokenReader& in, bool custom) {
  CreateIndex index{.if_not_exists = if_not_exists(in), .custom = custom};
  if (in.at_name()) index.name = in.name("an index name");
  in.expect(Keyword::kOn);
  index.table = table_name(in);
  in.expect("(");
  if (!in.peek().is(")")) index.targets = separated_by(",", in, index_target);
  in.expect(")");
  if (in.accept(Keyword::kUsing)) index.using_class = in.string_literal();
  if (in.accept(Keyword::kWith)) index.properties = properties(in);
  return index;
}

Rename rename(TokenReader& in) {
  Rename result{.from = column_name(in)};
  in.expect(Keyword::kTo);
  result.to = column_name(in);
  return result;
}

/// One item, or several in brackets.
template <typename Parse>
auto one_or_bracketed(TokenReader& in, Parse parse_one) {
  if (!in.accept("(")) return std::vector{parse_one(in)};
  auto all = separated_by(",", in, parse_one);
  in.expect(")");
  return all;
}

AlterTable::Drop drop_columns(TokenReader& in) {
  AlterTable::Drop result;
  result.if_exists = if_exists(in);
  result.columns = one_or_bracketed(in, column_name);
  if (in.accept_phrase(Keyword::kUsing, Keyword::kTimestamp)) {
    result.timestamp = parse_integer<std::int64_t>(in.peek().text);
    if (!result.timestamp) in.fail_expecting("an integer");
    in.take();
  }
  return result;
}

AlterTable::ChangeType alter_column(TokenReader& in) {
  if_exists(in);
  AlterTable::ChangeType result{.column = column_name(in)};
  if (in.accept(Keyword::kType)) {
    result.type = type(in);
  } else if (in.accept_phrase(Keyword::kDrop, Keyword::kMasked)) {
    in.lacks("data masking");
  } else if (in.peek().is(Keyword::kMasked)) {
    column_mask(in);
  } else {
    in.fail_expecting({});
  }
  return result;
}

AlterTable alter_table(TokenReader& in) {
  AlterTable result{.change = Properties()};
  result.if_exists = if_exists(in);
  result.table = table_name(in);
  if (in.accept(Keyword::kAdd)) {
    const bool lenient = if_not_exists(in);
    result.change = AlterTable::Add{one_or_bracketed(in, column_definition), lenient};
  } else if (in.accept(Keyword::kDrop)) {
    if (in.peek(1).is(Keyword::kStorage) && in.accept_phrase(Keyword::kCompact, Keyword::kStorage)) {
      in.lacks("COMPACT STORAGE");
    } else {
      result.change = drop_columns(in);
    }
  } else if (in.accept(Keyword::kRename)) {
    const bool lenient = if_exists(in);
    result.change = AlterTable::RenameColumns{separated_by(Keyword::kAnd, in, rename), lenient};
  } else if (in.accept(Keyword::kAlter)) {
    result.change = alter_column(in);
  } else {
    in.expect(Keyword::kWith);
    result.change = properties(in);
  }
  return result;
}

AlterType alter_type(TokenReader& in) {
  AlterType result{.change = AlterType::ChangeType()};
  result.if_exists = if_exists(in);
  result.type = user_type_name(in);
  if (in.accept(Keyword::kAdd)) {
    const bool lenient = if_not_exists(in);
    result.change = AlterType::Add{field_definition(in), lenient};
  } else if (in.accept(Keyword::kRename)) {
    const bool lenient = if_exists(in);
    result.change = AlterType::RenameFields{separated_by(Keyword::kAnd, in, rename), lenient};
  } else {
    in.expect(Keyword::kAlter);
    std::string name = field_name(in);
    in.expect(Keyword::kType);
    result.change = AlterType::ChangeType{{std::move(name), type(in)}};
  }
  return result;
}

DropAbsent drop_absent(TokenReader& in, std::string_view kind) {
  const bool lenient = if_exists(in);
  return {kind, in.qualified_name("a name"), lenient};
}

DropAbsent drop_routine(TokenReader& in, std::string_view kind) {
  DropAbsent result = drop_absent(in, kind);
  if (!in.accept("(")) return result;
  if (!in.peek().is(")")) separated_by(",", in, type);
  in.expect(")");
  return result;
}

DropAbsent drop_trigger(TokenReader& in) {
  DropAbsent result = drop_absent(in, "Trigger");
  in.expect(Keyword::kOn);
  result.table = table_name(in);
  return result;
}

/// The rest of such a statement is not read.
Unsupported other_object(TokenReader& in) {
  switch (in.peek().keyword) {
    case Keyword::kOr:
    case Keyword::kFunction:
    case Keyword::kAggregate: return {"user-defined functions and aggregates"};
    case Keyword::kTrigger: return {"triggers"};
    case Keyword::kIdentity: return {"identities"};
    default: in.fail_expecting({}); return {};
  }
}

}  // namespace

Properties properties(TokenReader& in) {
  Properties all;
  do {
    property(in, all);
  } while (in.accept(Keyword::kAnd));
  return all;
}

PrimaryKey primary_key(TokenReader& in) {
  PrimaryKey key;
  in.expect("(");
  if (in.accept("(")) {
    key.partition = separated_by(",", in, column_name);
    in.expect(")");
  } else {
    key.partition = {column_name(in)};
  }
  if (in.accept(",")) key.clustering = separated_by(",", in, column_name);
  in.expect(")");
  return key;
}

void table_options(TokenReader& in, CreateTable& table) {
  if (!in.accept(Keyword::kWith)) return;
  do {
    if (in.accept_phrase(Keyword::kCompact, Keyword::kStorage)) {
      in.lacks("COMPACT STORAGE");
    } else if (in.accept_phrase(Keyword::kClustering, Keyword::kOrder, Keyword::kBy)) {
      clustering_order(in, table);
    } else {
      property(in, table.properties);
    }
  } while (in.accept(Keyword::kAnd));
}

Statement create(TokenReader& in) {
  if (at_role(in)) return create_role(in);
  if (in.accept(Keyword::kTable)) return create_table(in);
  if (in.accept(Keyword::kType)) return create_type(in);
  if (in.accept_phrase(Keyword::kMaterialized, Keyword::kView)) return create_view(in);
  if (in.accept(Keyword::kIndex)) return create_index(in, false);
  if (in.accept_phrase(Keyword::kCustom, Keyword::kIndex)) return create_index(in, true);
  if (!in.accept(Keyword::kKeyspace)) return other_object(in);
  CreateKeyspace result{.if_not_exists = if_not_exists(in)};
  result.name = keyspace_name(in);
  in.expect(Keyword::kWith);
  result.properties = properties(in);
  return result;
}

Statement alter(TokenReader& in) {
  if (at_role(in)) return alter_role(in);
  if (in.accept(Keyword::kTable)) return alter_table(in);
  if (in.accept(Keyword::kType)) return alter_type(in);
  if (in.accept_phrase(Keyword::kMaterialized, Keyword::kView)) return alter_view(in);
  if (!in.accept(Keyword::kKeyspace)) return other_object(in);
  AlterKeyspace result{.if_exists = if_exists(in)};
  result.name = keyspace_name(in);
  in.expect(Keyword::kWith);
  result.properties = properties(in);
  return result;
}

Statement drop(TokenReader& in) {
  if (at_role(in)) return drop_role(in);
  if (in.accept(Keyword::kTable)) {
    const bool lenient = if_exists(in);
    return DropTable{table_name(in), lenient};
  }
  if (in.accept(Keyword::kType)) {
    const bool lenient = if_exists(in);
    return DropType{user_type_name(in), lenient};
  }
  if (in.accept(Keyword::kIndex)) {
    const bool lenient = if_exists(in);
    return DropIndex{in.qualified_name("an index name"), lenient};
  }
  if (in.accept_phrase(Keyword::kMaterialized, Keyword::kView)) return drop_view(in);
  if (in.accept(Keyword::kFunction)) return drop_routine(in, "Function");
  if (in.accept(Keyword::kAggregate)) return drop_routine(in, "Aggregate");
  if (in.accept(Keyword::kTrigger)) return drop_trigger(in);
  if (!in.accept(Keyword::kKeyspace)) return other_object(in);
  const bool lenient = if_exists(in);
  return DropKeyspace{keyspace_name(in), lenient};
}

}  // namespace sibila::cql::grammar

#include "check/foreign.h"

#include <algorithm>
#include <array>

#include "cql/grammar.h"
#include "cql/parser.h"
#include "query/ddl/table_options.h"

namespace sibila::check {
namespace {

using cql::Keyword;

std::string_view rest_of(std::string_view text, cql::TokenReader& in) {
  return {in.peek().text.data(), text.data() + text.size()};
}

std::optional<Created::Kind> created_kind(cql::TokenReader& in) {
  if (!in.accept(Keyword::kCreate)) return std::nullopt;
  in.accept_phrase(Keyword::kOr, Keyword::kReplace);
  if (in.accept(Keyword::kTable)) return Created::Kind::kTable;
  if (in.accept_phrase(Keyword::kMaterialized, Keyword::kView)) return Created::Kind::kView;
  if (in.accept(Keyword::kType)) return Created::Kind::kType;
  if (in.accept(Keyword::kFunction) || in.accept(Keyword::kAggregate)) return Created::Kind::kFunction;
  return std::nullopt;
}

bool is_foreign_option(std::string_view name, const cql::Properties::mapped_type& value) {
  if (name == "read_repair_chance" || name == "dclocal_read_repair_chance" || name == "index_interval")
    return true;
  if (const auto* text = std::get_if<std::string>(&value))
    return name == "memtable" && !query::ddl::is_stock_memtable(*text);
  const auto& map = std::get<cql::PropertyMap>(value);
  if (map.contains("sstable_compression") || map.contains("chunk_length_kb")) return true;
  const auto kind = map.find("class");
  return kind != map.end() &&
         (kind->second.ends_with("DateTieredCompactionStrategy") ||
          (kind->second.contains('.') && !kind->second.starts_with("org.apache.cassandra.")));
}

}  // namespace

std::optional<Created> find_created(std::string_view statement) {
  cql::TokenReader in(statement);
  const std::optional<Created::Kind> kind = created_kind(in);
  const bool if_not_exists = in.accept_phrase(Keyword::kIf, Keyword::kNot, Keyword::kExists);
  cql::QualifiedName name = in.qualified_name("a name");
  if (!kind || in.error()) return std::nullopt;
  return Created{*kind, std::move(name), if_not_exists, rest_of(statement, in)};
}

Result<View> View::read(const Created& created) {
  cql::TokenReader in(created.rest);
  in.expect(Keyword::kAs, Keyword::kSelect);
  cql::Select select = cql::grammar::select(in);
  if (!in.peek().is(Keyword::kPrimary)) in.fail_expecting("PRIMARY KEY");
  if (in.error()) return Failure(*in.error());
  return View{std::move(select), rest_of(created.rest, in)};
}

Result<cql::CreateTable> View::as_table(const Created& created, const schema::Table& base) const {
  // The key moves inside the brackets of a CREATE TABLE.
  cql::TokenReader in(key_and_options);
  while (!in.peek().is(Keyword::kWith) && in.peek().kind != cql::Token::Kind::kEnd) in.take();
  const std::string_view options = rest_of(key_and_options, in);
  const std::string_view key = key_and_options.substr(0, key_and_options.size() - options.size());
  cql::Parsed parsed = TRY(cql::parse(fmt::format("CREATE TABLE t ({}\n) {}", key, options)));
  auto* table = std::get_if<cql::CreateTable>(&parsed.statement);
  if (table == nullptr || !table->primary_key)
    return invalid("A materialized view needs a plain PRIMARY KEY");
  table->table = {base.keyspace, created.name.name};
  table->if_not_exists = created.if_not_exists;
  for (const schema::Column& column : base.columns) {
    const bool is_kept =
        select.selectors.empty() || std::ranges::count(table->primary_key->partition, column.name) > 0 ||
        std::ranges::count(table->primary_key->clustering, column.name) > 0 ||
        std::ranges::any_of(select.selectors, [&](const auto& one) { return one.term.text == column.name; });
    if (is_kept) table->columns.push_back({column.name, TRY(cql::parse_type(types::to_cql(*column.type)))});
  }
  return std::move(*table);
}

std::vector<std::string> drop_foreign_options(cql::Properties& options) {
  std::vector<std::string> names;
  for (const auto& [name, value] : options) {
    if (is_foreign_option(name, value)) names.push_back(name);
  }
  for (const std::string& name : names) options.erase(name);
  return names;
}

bool is_template(std::string_view statement) {
  constexpr std::array kOpenings{"${", "%s", "%("};
  constexpr std::size_t kLongestSlot = 80;
  cql::Lexer lexer(statement);
  for (cql::Token token = lexer.next(); token.kind != cql::Token::Kind::kEnd; token = lexer.next()) {
    const std::string_view rest(token.text.data(), statement.data() + statement.size());
    if (std::ranges::count(kOpenings, rest.substr(0, 2)) > 0) return true;
    // Two braces open nested collections too.
    const std::string_view start = rest.substr(0, kLongestSlot);
    if (start.starts_with("{{") && start.find("}}") < start.find_first_of(":,'")) return true;
  }
  return false;
}

}  // namespace sibila::check

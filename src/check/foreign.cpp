#include "check/foreign.h"

#include <algorithm>
#include <array>

#include "cql/grammar.h"
#include "query/ddl/table_options.h"

namespace sibila::check {
namespace {

using cql::Keyword;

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
  in.accept_phrase(Keyword::kIf, Keyword::kNot, Keyword::kExists);
  cql::QualifiedName name = in.qualified_name("a name");
  if (!kind || in.error()) return std::nullopt;
  return Created{*kind, std::move(name)};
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

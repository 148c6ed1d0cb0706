#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "sibila/session.h"
#include "tabular/words.h"
#include "tools/table_columns.h"
#include "types/type.h"

namespace sibila::tools::files {

/// What a transfer needs to know of a table, as any CQL server tells it.
class Table {
 public:
  using Role = TableColumn::Kind;

  struct Column {
    std::string name;
    Role role = Role::kRegular;
    types::TypePtr type;

    bool is_key() const { return role <= Role::kClustering; }
  };

  /// `name` is TABLE or KEYSPACE.TABLE.
  static Result<Table> describe(Session& session, std::string_view name);

  /// With its keyspace, as CQL spells it.
  const std::string& name() const { return name_; }
  /// In cqlsh's order: the key, and then the others by name.
  const std::vector<Column>& columns() const { return columns_; }

  bool has_counters() const;
  /// Whether a write that arrives twice does no harm, as it would to a counter or a list.
  bool is_idempotent() const { return is_idempotent_; }

  /// The column of exactly that name, or else the only one that differs in letter case, punctuation and
  /// accents.
  std::optional<std::size_t> find(const std::string& name) const;
  /// The same, or an error that suggests one.
  Result<std::size_t> require(const std::string& name) const;
  /// As a statement lists them.
  std::string names_of(std::span<const std::size_t> columns) const;
  std::vector<std::size_t> all() const;
  /// The call of token() on its partition key.
  std::string token_call() const;

 private:
  struct LooseIndex {
    std::string (*key_of)(std::string_view name);
    /// Nothing for a key that several columns share.
    std::unordered_map<std::string, std::optional<std::size_t>> columns;
  };

  std::string name_;
  std::vector<Column> columns_;
  bool is_idempotent_ = true;
  std::unordered_map<std::string, std::size_t> by_name_;
  /// The stricter first, so that AÑO finds año beside ano.
  std::array<LooseIndex, 2> loose_indexes_{{{tabular::name_key, {}}, {tabular::unaccented_name_key, {}}}};
};

/// The start of a text from a file, in quotes, fit for a message.
std::string excerpt(std::string_view text);

}  // namespace sibila::tools::files

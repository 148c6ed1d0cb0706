#pragma once

#include <map>

#include "design/sql/script.h"

namespace sibila::design {

/// Whether the collation may ignore letter case or accents. None that comes with PostgreSQL does.
bool may_equate_unlike_texts(const std::string& collation);

/// From PostgreSQL's types, and those that the input declares, to CQL's.
class TypeMap {
 public:
  /// Of a TypeName node. One that is not known becomes text, with a caveat.
  SourceType resolve(Node type_name, const SqlStatement& statement) const;
  /// Of a column or a domain, with its collation.
  SourceType resolve_definition(Node definition, const SqlStatement& statement) const;

  void add_domain(const std::string& name, SourceType base);
  void add_enum(const std::string& name, std::size_t labels);

 private:
  SourceType named(const std::string& name) const;

  std::map<std::string, SourceType> declared_;
};

}  // namespace sibila::design

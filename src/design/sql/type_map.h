#pragma once

#include <map>

#include "design/sql/script.h"

namespace sibila::design {

/// From PostgreSQL's types, and those that the input declares, to CQL's.
class TypeMap {
 public:
  /// Of a TypeName node. One that is not known becomes text, with a caveat.
  SourceType resolve(Node type_name, const SqlStatement& statement) const;

  void add_domain(const std::string& name, SourceType base);
  void add_enum(const std::string& name, std::size_t labels);

 private:
  SourceType named(const std::string& name) const;

  std::map<std::string, SourceType> declared_;
};

}  // namespace sibila::design

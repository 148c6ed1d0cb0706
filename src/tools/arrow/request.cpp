#include "tools/arrow/request.h"

#include "types/json_tree.h"

namespace sibila::tools::arrow {

Result<Request> Request::parse(std::string_view json) {
  const types::JsonTree tree = TRY(types::parse_json_tree(json));
  Request request;
  for (const types::JsonTree& member : tree.children) {
    if (member.key == "table") {
      request.table = member.text;
    } else if (member.key == "columns") {
      for (const types::JsonTree& column : member.children) request.columns.push_back(column.text);
    } else if (member.key == "cql") {
      request.cql = member.text;
    } else if (member.key == "describe") {
      request.only_describes = member.text == "true";
    } else {
      return invalid("A request has no member {}", member.key);
    }
  }
  return request;
}

}  // namespace sibila::tools::arrow

#include "types/json_tree.h"

#include <limits>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>

#include "types/json.h"

namespace sibila::types {
namespace {

/// Each takes about a hundred bytes, however short its text is.
constexpr std::size_t kMostJsonValues = 250'000;

/// The handler that Boost.JSON's basic_parser calls.
class TreeBuilder {
  using Kind = JsonTree::Kind;
  using Text = boost::json::string_view;
  using Code = boost::json::error_code;

 public:
  // NOLINTBEGIN(readability-identifier-naming): the parser looks these up by name.
  static constexpr std::size_t max_array_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_object_size = max_array_size;
  static constexpr std::size_t max_string_size = max_array_size;
  static constexpr std::size_t max_key_size = max_array_size;
  // NOLINTEND(readability-identifier-naming)

  bool is_too_large() const { return values_ > kMostJsonValues; }
  JsonTree finish() { return std::move(open_.front().children.front()); }

  bool on_document_begin(Code&) { return open(Kind::kArray); }
  bool on_document_end(Code&) { return true; }
  bool on_array_begin(Code&) { return open(Kind::kArray); }
  bool on_array_end(std::size_t, Code&) { return close(); }
  bool on_object_begin(Code&) { return open(Kind::kObject); }
  bool on_object_end(std::size_t, Code&) { return close(); }
  bool on_key_part(Text part, std::size_t, Code&) { return append(key_, part); }
  bool on_key(Text part, std::size_t, Code&) { return append(key_, part); }
  bool on_string_part(Text part, std::size_t, Code&) { return append(text_, part); }
  bool on_string(Text part, std::size_t, Code&) { return scalar(Kind::kString, part); }
  bool on_number_part(Text part, Code&) { return append(text_, part); }
  bool on_int64(std::int64_t, Text part, Code&) { return scalar(Kind::kInteger, part); }
  bool on_uint64(std::uint64_t, Text part, Code&) { return scalar(Kind::kInteger, part); }
  bool on_double(double, Text part, Code&) {
    append(text_, part);
    return scalar(text_.find_first_of(".eE") == std::string::npos ? Kind::kInteger : Kind::kFloat, "");
  }
  bool on_bool(bool value, Code&) { return scalar(Kind::kBoolean, value ? "true" : "false"); }
  bool on_null(Code&) { return scalar(Kind::kNull, "null"); }
  bool on_comment_part(Text, Code&) { return true; }
  bool on_comment(Text, Code&) { return true; }

 private:
  std::size_t values_ = 0;
  static bool append(std::string& to, Text part) {
    to.append(part.data(), part.size());
    return true;
  }

  bool open(Kind kind) {
    open_.push_back({.kind = kind, .text = std::exchange(text_, {}), .key = std::exchange(key_, {})});
    ++values_;
    return true;
  }

  bool close() {
    JsonTree finished = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(finished));
    return true;
  }

  bool scalar(Kind kind, Text last_part) { return append(text_, last_part) && open(kind) && close(); }

  std::vector<JsonTree> open_;
  std::string key_;
  std::string text_;
};

void append_tree(std::string& out, const JsonTree& tree) {
  using enum JsonTree::Kind;
  if (tree.kind == kString) return append_json_string(out, tree.text);
  if (tree.kind < kString) {
    out += tree.text;
    return;
  }
  out += tree.kind == kArray ? '[' : '{';
  for (const JsonTree& child : tree.children) {
    if (&child != tree.children.data()) out += ", ";
    if (tree.kind == kObject) {
      append_json_string(out, child.key);
      out += ": ";
    }
    append_tree(out, child);
  }
  out += tree.kind == kArray ? ']' : '}';
}

}  // namespace

Result<JsonTree> parse_json_tree(std::string_view document) {
  boost::json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  boost::json::basic_parser<TreeBuilder> parser(options);
  boost::json::error_code error;
  std::size_t used = 0;
  // In pieces, so that one with too many values is given up early.
  for (bool is_last = false; !is_last && !error && !parser.done();) {
    const std::string_view piece = document.substr(used, 64 << 10);
    is_last = used + piece.size() == document.size();
    used += parser.write_some(!is_last, piece.data(), piece.size(), error);
    if (parser.handler().is_too_large()) return invalid("it has more than {} values", kMostJsonValues);
  }
  if (error) return invalid("{} at character {}", error.message(), used + 1);
  return parser.handler().finish();
}

std::string to_json(const JsonTree& tree) {
  std::string out;
  append_tree(out, tree);
  return out;
}

}  // namespace sibila::types

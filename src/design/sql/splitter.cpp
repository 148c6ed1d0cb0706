#include "design/sql/splitter.h"

#include "base/text.h"
#include "base/text_file.h"
#include "design/sql/salvage.h"
#include "design/sql/tokens.h"

namespace sibila::design {
namespace {

/// What the tokens of a statement so far tell of where it ends.
class Progress {
 public:
  bool is_started() const { return tokens_ > 0; }
  bool is_followed_by_rows() const { return is_copy_ && names_stdin_; }
  /// Only a rule's actions and a routine's body may hold a semicolon.
  bool is_nested() const { return depth_ > 0; }

  void take(const SqlToken& token) {
    if (++tokens_ == 1) {
      is_copy_ = token.is("copy");
      is_create_ = token.is("create");
    }
    // CREATE RULE, or CREATE OR REPLACE RULE.
    is_rule_ |= is_create_ && (tokens_ == 2 || (tokens_ == 4 && last_.is("replace"))) && token.is("rule");
    names_stdin_ |= last_.is("from") && token.is("stdin");
    if (is_rule_) {
      depth_ += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    } else if (is_nested()) {
      depth_ += token.is("case") ? 1 : token.is("end") ? -1 : 0;
    } else if (is_create_ && last_.is("begin") && token.is("atomic")) {
      depth_ = 1;
    }
    last_ = token;
  }

 private:
  std::size_t tokens_ = 0;
  SqlToken last_;
  int depth_ = 0;
  bool is_copy_ = false;
  bool is_create_ = false;
  bool is_rule_ = false;
  bool names_stdin_ = false;
};

class Splitter {
 public:
  Splitter(Place start, std::string& text) : text_(text), place_(std::move(start)) {}

  Result<SplitScript> split() {
    for (auto token = next_token(text_, 0); token; token = next_token(text_, token->end())) {
      if (token->kind == SqlToken::Kind::kUnclosed)
        return invalid_at(place_of(*token), "a quote or a comment that opens here is never closed");
      if (token->kind == SqlToken::Kind::kCommand) {
        take_command(*token);
      } else if (token->is(";") && !progress_.is_nested()) {
        if (progress_.is_followed_by_rows()) blank_rows(token->offset);
        end_statement(token->offset);
      } else {
        progress_.take(*token);
      }
    }
    end_statement(text_.size());
    return std::move(script_);
  }

 private:
  /// Tokens must be asked for in their order.
  const Place& place_of(const SqlToken& token) {
    place_.line += count_line_ends(std::string_view(text_).substr(counted_, token.offset - counted_));
    counted_ = token.offset;
    return place_;
  }

  void end_statement(std::size_t end) {
    if (progress_.is_started()) script_.ends.push_back(end);
    progress_ = {};
  }

  void take_command(const SqlToken& token) {
    const std::string name(token.text.substr(0, token.text.find_first_of(" \t")));
    script_.commands.push_back({place_of(token), name});
    if (name == "\\copy" && to_lower(token.text).contains("from stdin")) blank_rows(token.offset);
    // \g, \gx, \gset and their kin send the statement, as a semicolon does.
    if (name.starts_with("\\g") && name != "\\getenv") end_statement(token.offset);
    blank(text_, token.offset, token.end());
  }

  /// From the line after `offset` to the one that is "\.". With no such line, no rows were given.
  void blank_rows(std::size_t offset) {
    const std::size_t begin = text_.find('\n', offset);
    const std::size_t last_line = has_no_more_rows_ ? std::string::npos : text_.find("\n\\.", begin);
    has_no_more_rows_ = last_line == std::string::npos;
    if (!has_no_more_rows_) blank(text_, begin, last_line + 3);
  }

  std::string& text_;
  Place place_;
  std::size_t counted_ = 0;  ///< The offset that `place_` is of.
  bool has_no_more_rows_ = false;
  Progress progress_;
  SplitScript script_;
};

}  // namespace

Result<SplitScript> split_statements(const Place& start, std::string& text) {
  return Splitter(start, text).split();
}

}  // namespace sibila::design

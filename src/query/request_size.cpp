#include "query/request_size.h"

#include "cql/lexer.h"

namespace sibila::query {

Result<> PartCount::add_tokens(std::string_view text) {
  // A short text is not read twice, and counts for about as many as it has.
  constexpr std::size_t kShortText = 4096;
  if (text.size() < kShortText) {
    count_ += text.size() / 4;
    return check();
  }
  using Kind = cql::Token::Kind;
  cql::Lexer lexer(text);
  for (Kind kind = lexer.next().kind; kind != Kind::kEnd && kind < Kind::kUnclosed && count_ <= most_;
       kind = lexer.next().kind)
    ++count_;
  return check();
}

Result<> PartCount::add_elements(const Planned& planned, std::span<const protocol::BoundValue> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const BytesView bytes = values[i].bytes;
    if (bytes.size() >= sizeof(std::uint32_t) && planned.markers[i].type->is_collection())
      count_ += std::min<std::size_t>(load_big_endian<std::uint32_t>(bytes.data()),
                                      bytes.size() / sizeof(std::uint32_t));
  }
  return check();
}

Result<> PartCount::check() const {
  if (count_ <= most_) return {};
  return invalid(
      "The request has more than {} words, signs and elements: split it, or give the server more --memory",
      most_);
}

}  // namespace sibila::query

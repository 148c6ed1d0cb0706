#include "fuzz/targets/target.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "base/file.h"

namespace sibila::fuzz {

std::span<const Target* const> targets() {
  static constexpr std::array kAll{&kFrames, &kValues, &kPaging, &kMessages, &kUploads, &kCql,
                                   &kBatch,  &kLog,    &kPage,   &kSegment,  &kManifest};
  return kAll;
}

std::vector<BytesView> parts_of(BytesView input) {
  std::vector<BytesView> parts;
  for (std::size_t end = 0; (end = input.find(kSeparator)) != BytesView::npos;
       input.remove_prefix(end + kSeparator.size()))
    parts.push_back(input.substr(0, end));
  parts.push_back(input);
  return parts;
}

Bytes input_of(std::initializer_list<BytesView> parts) {
  return fmt::format("{}", fmt::join(parts, kSeparator));
}

std::vector<BytesView> words_of(BytesView text) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  std::vector<BytesView> words;
  while (!text.empty()) {
    const auto letters = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
    words.push_back(text.substr(0, text.find_first_not_of(' ', std::max<std::size_t>(letters, 1))));
    text.remove_prefix(words.back().size());
  }
  return words;
}

std::vector<Bytes> read_tests(const std::filesystem::path& folder, std::string_view extension) {
  const std::filesystem::directory_iterator files(SIBILA_TESTS_FOLDER / folder);
  std::vector<Bytes> contents;
  for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(files), end(files))) {
    if (file.extension() == extension) contents.push_back(require(read_file(file)));
  }
  return contents;
}

void require(const Result<>& outcome) {
  if (!outcome) fail_check(outcome.error().message.c_str(), __FILE__, __LINE__);
}

}  // namespace sibila::fuzz

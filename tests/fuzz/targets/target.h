#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "base/result.h"

/// Each target gives untrusted bytes to a parser and to the code behind it. A fault ends the process.
namespace sibila::fuzz {

struct Target {
  /// What its inputs are made of, which decides how they are mutated.
  enum class Form { kBytes, kWords, kProtobuf };

  std::string_view name;
  Form form;
  void (*run)(BytesView input);
  /// Sound inputs to start from.
  std::vector<Bytes> (*seeds)();
};

extern const Target kFrames, kValues, kPaging, kMessages, kUploads, kCql;
extern const Target kBatch, kLog, kPage, kSegment, kManifest;
std::span<const Target* const> targets();

/// Parts an input. Unlike a length, it stays right when bytes are added or removed.
inline constexpr BytesView kSeparator = "\n~~\n";
/// At least one.
std::vector<BytesView> parts_of(BytesView input);
Bytes input_of(std::initializer_list<BytesView> parts);

/// Runs of letters and digits, and single other bytes; each with the spaces after it.
std::vector<BytesView> words_of(BytesView text);

/// The contents of the files in that folder of tests/ that have the extension, in order of name.
std::vector<Bytes> read_tests(const std::filesystem::path& folder, std::string_view extension);

/// Ends the process, showing the error.
void require(const Result<>& outcome);

template <typename T>
T require(Result<T> outcome) {
  if (!outcome) require(Result<>(Failure(outcome.error())));
  return *std::move(outcome);
}

}  // namespace sibila::fuzz

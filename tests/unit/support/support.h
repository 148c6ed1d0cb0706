#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <thread>

#include <gtest/gtest.h>
#include <rapidcheck.h>
// It needs the two above.
#include <rapidcheck/gtest.h>

#include "base/result.h"

namespace sibila {

/// The value, or an exception with the error's message, which fails the test.
template <typename T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

/// Whether it comes to hold within that many tries, with a pause after each.
[[nodiscard]] inline bool eventually(const std::function<bool()>& holds, int tries = 1000,
                                     std::chrono::milliseconds pause = std::chrono::milliseconds(20)) {
  for (; tries > 0; --tries) {
    if (holds()) return true;
    std::this_thread::sleep_for(pause);
  }
  return false;
}

/// Inside a property: a number from `low` to `high`, whatever the size of the case.
inline int pick(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

/// Inside a property: short, and rich in the bytes that encodings treat specially.
inline Bytes pick_bytes(int min_size, int max_size) {
  Bytes bytes(pick(min_size, max_size), '\0');
  for (char& byte : bytes) byte = *rc::gen::element<char>('\0', '\1', 'a', '\x7F', '\x80', '\xFE', '\xFF');
  return bytes;
}

class TemporaryFolder {
 public:
  TemporaryFolder() { SIBILA_CHECK(::mkdtemp(path_.data()) != nullptr); }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "sibila-test-XXXXXX";
};

}  // namespace sibila

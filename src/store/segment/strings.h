#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <variant>
#include <vector>

#include "store/segment/compression.h"
#include "store/segment/decimals.h"
#include "store/segment/integers.h"

/// A column of byte strings: keys, or values of any CQL type. The encoding is chosen from the bytes alone, so
/// a page needs no schema to be written or read, and no ALTER can make it unreadable.
///
///     constant     0  the string
///     words        1  size  integers...    Strings of one size, up to 32 bytes, cut into 8-byte numbers from
///                                          the end: integers, times, UUIDs, counters, most clustering keys.
///     decimals     2  size  decimals       Floats and doubles.
///     dictionary   3  count  strings  integers
///     plain        4  integers (where each ends)  compressed bytes
namespace sibila::store {

enum class Encoding : std::uint8_t { kConstant, kWords, kDecimals, kDictionary, kPlain };

inline constexpr std::size_t kMostWords = 4;
/// Room for a string that is not stored as its bytes.
using StringRoom = std::array<char, kMostWords * sizeof(std::uint64_t)>;

class StringsWriter {
 public:
  [[gnu::always_inline]] void add(BytesView value) {
    shortest_ = std::min(shortest_, value.size());
    longest_ = std::max(longest_, value.size());
    if (size_ + value.size() + kPadding > room_.size()) [[unlikely]]
      grow(value.size());
    copy_bytes(room_.data() + size_, value);
    size_ += value.size();
    add_unused();
  }
  /// Holds the place of a string that nobody will read, such as a tombstone's value, at the least cost.
  void add_unused() { ends_.push_back(static_cast<std::int64_t>(size_)); }

  std::size_t count() const { return ends_.size(); }
  void encode(Bytes& out, Codec codec) const { encode(out, codec, true); }
  void clear();

 private:
  static constexpr std::size_t kPadding = sizeof(std::int64_t);

  void encode(Bytes& out, Codec codec, bool may_use_dictionary) const;
  void grow(std::size_t added);
  BytesView bytes() const { return {room_.data(), size_}; }
  BytesView at(std::size_t index) const;
  bool is_constant() const;
  void read_word(std::size_t word, std::vector<std::int64_t>& numbers) const;
  void encode_numbers(Bytes& out) const;
  /// False if too few strings repeat.
  bool encode_dictionary(Bytes& out, Codec codec) const;
  void encode_plain(Bytes& out, Codec codec) const;

  /// The strings are its first `size_` bytes, and at least kPadding more follow.
  Bytes room_;
  std::size_t size_ = 0;
  std::vector<std::int64_t> ends_;
  /// Of those that are used.
  std::size_t shortest_ = SIZE_MAX;
  std::size_t longest_ = 0;
};

/// It points into the reader's bytes, which need the padding of Integers. Safe to share between threads.
class Strings {
 public:
  Strings() = default;
  /// Damage fails the reader.
  Strings(ByteReader& reader, std::size_t count, bool may_use_dictionary = true);

  /// Call it before get(). Decompresses the first time, so a column that nobody reads costs nothing. False if
  /// it is damaged.
  bool expand() const { return !compressed_ ? !dictionary_ || dictionary_->expand() : expand_once(); }

  /// The result may point into `scratch`.
  [[gnu::always_inline]] BytesView get(std::size_t index, StringRoom& scratch) const {
    constexpr std::size_t kWord = sizeof(std::int64_t);
    switch (encoding_) {
      case Encoding::kConstant: return bytes_;
      case Encoding::kWords:
        for (std::size_t word = 0; word * kWord < size_; ++word)
          store_big_endian(scratch.end() - (word + 1) * kWord, (*std::get_if<Words>(&numbers_))[word][index]);
        return {scratch.end() - size_, size_};
      case Encoding::kDecimals:
        store_big_endian(scratch.end() - kWord, (*std::get_if<Decimals>(&numbers_))[index]);
        return {scratch.end() - size_, size_};
      default: return get_variable(index, scratch);
    }
  }

  /// As get() for as many strings as `out` holds, from `first` on or backwards from it. Each needs a scratch.
  void get_many(std::size_t first, bool backwards, std::span<std::optional<BytesView>> out,
                StringRoom* scratch) const;
  /// The first index in [begin, end) whose string is not less than `key`, or `end`. Those must ascend.
  std::size_t lower_bound(std::size_t begin, std::size_t end, BytesView key) const;
  /// Hints that get() will soon be called.
  void prefetch() const {
    __builtin_prefetch(&encoding_);
    __builtin_prefetch(reinterpret_cast<const char*>(&numbers_) + sizeof(Integers));
    __builtin_prefetch(&dictionary_);
  }

  bool is_all_empty() const { return encoding_ == Encoding::kConstant && bytes_.empty(); }

  /// For `sibila inspect`: such as "words" or "zstd".
  std::string describe() const;
  /// The memory that it takes beside the reader's bytes, once it is expanded.
  std::size_t expanded_size() const;

 private:
  /// The last word comes first. A dictionary's codes and plain strings' ends are in the first too.
  using Words = std::array<Integers, kMostWords>;

  struct Expansion {
    Compressed compressed;
    std::once_flag once;
    bool is_sound = false;
    Bytes bytes;
  };

  bool expand_once() const;
  std::size_t lower_bound_in_words(std::size_t begin, std::size_t end, BytesView key) const;
  BytesView get_variable(std::size_t index, StringRoom& scratch) const;

  Encoding encoding_ = Encoding::kConstant;
  /// Of each string; or of a dictionary, in entries.
  std::size_t size_ = 0;
  BytesView bytes_;
  std::variant<Words, Decimals> numbers_;
  std::unique_ptr<Expansion> compressed_;
  std::unique_ptr<Strings> dictionary_;
};

}  // namespace sibila::store

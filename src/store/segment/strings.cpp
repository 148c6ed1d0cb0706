#include "store/segment/strings.h"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "store/key.h"

namespace sibila::store {
namespace {

constexpr std::size_t kWordSize = sizeof(std::int64_t);
/// A dictionary is given up if nearly all of this many first strings differ.
constexpr std::size_t kDictionaryTrial = 128;

}  // namespace

void StringsWriter::clear() {
  size_ = 0;
  ends_.clear();
  shortest_ = SIZE_MAX;
  longest_ = 0;
}

void StringsWriter::grow(std::size_t added) {
  room_.resize(std::max(size_ + added + kPadding, 2 * room_.size()));
}

BytesView StringsWriter::at(std::size_t index) const {
  const std::int64_t start = index == 0 ? 0 : ends_[index - 1];
  return {room_.data() + start, static_cast<std::size_t>(ends_[index] - start)};
}

bool StringsWriter::is_constant() const {
  if (longest_ == 0) return true;
  // Strings of one size are all equal if moving their bytes along by one string changes nothing.
  return shortest_ == longest_ && bytes().starts_with(bytes().substr(longest_));
}

void StringsWriter::read_word(std::size_t word, std::vector<std::int64_t>& numbers) const {
  const std::size_t end = longest_ - word * kWordSize;
  const std::size_t size = std::min(end, kWordSize);
  numbers.resize(count());
  // A short word is loaded with the bytes after it, which the padding allows, and they are shifted out.
  // That extends its sign, so that small negative numbers lie near the positive ones.
  const std::size_t shift = 8 * (kWordSize - size);
  const char* const first = room_.data() + end - size;
  const auto longest = static_cast<std::int64_t>(longest_);
  // An unused string repeats the one before it, or else the first that is used.
  std::ranges::transform(ends_, numbers.begin(), [=](std::int64_t string_end) {
    return load_big_endian<std::int64_t>(first + (std::max(string_end, longest) - longest)) >> shift;
  });
}

void StringsWriter::encode_numbers(Bytes& out) const {
  const std::size_t start = out.size();
  out.push_back(static_cast<char>(Encoding::kWords));
  out.push_back(static_cast<char>(longest_));
  std::vector<std::int64_t> numbers;
  for (std::size_t word = 0; word * kWordSize < longest_; ++word) {
    read_word(word, numbers);
    if ((longest_ == sizeof(float) || longest_ == sizeof(double)) &&
        encode_decimals(out, numbers, longest_)) {
      out[start] = static_cast<char>(Encoding::kDecimals);
    } else {
      encode_integers(out, numbers);
    }
  }
}

bool StringsWriter::encode_dictionary(Bytes& out, Codec codec) const {
  boost::unordered_flat_map<BytesView, std::int64_t, std::hash<BytesView>> known(kDictionaryTrial);
  StringsWriter entries;
  std::vector<std::int64_t> codes(count());
  for (std::size_t i = 0; i < count(); ++i) {
    const BytesView string = at(i);
    if (string.size() < shortest_) continue;  // It is unused.
    const auto [entry, is_new] = known.try_emplace(string, std::ssize(known));
    codes[i] = entry->second;
    if (is_new) entries.add(string);
    if (known.size() > count() / 2 || (i == kDictionaryTrial && known.size() > i - i / 8)) return false;
  }
  out.push_back(static_cast<char>(Encoding::kDictionary));
  append_varint(out, entries.count());
  entries.encode(out, codec, false);
  encode_integers(out, codes);
  return true;
}

void StringsWriter::encode_plain(Bytes& out, Codec codec) const {
  out.push_back(static_cast<char>(Encoding::kPlain));
  encode_integers(out, ends_);
  append_compressed(out, bytes(), codec);
}

void StringsWriter::encode(Bytes& out, Codec codec, bool may_use_dictionary) const {
  if (is_constant()) {
    out.push_back(static_cast<char>(Encoding::kConstant));
    return append_sized(out, bytes().substr(0, longest_));
  }
  if (shortest_ != longest_ || longest_ > sizeof(StringRoom)) {
    if (!may_use_dictionary || !encode_dictionary(out, codec)) encode_plain(out, codec);
    return;
  }
  const std::size_t start = out.size();
  encode_numbers(out);
  // Numbers are the quickest to read, so another encoding must save a quarter. It has no hope of that where
  // they take about a byte each.
  const auto try_instead = [&](auto encode_other) {
    const std::size_t size = out.size() - start;
    Bytes other;
    if (size > count() + count() / 2 && encode_other(other) && other.size() < size - size / 4)
      out.replace(start, size, other);
  };
  if (may_use_dictionary) try_instead([&](Bytes& other) { return encode_dictionary(other, codec); });
  if (longest_ > kWordSize && out.size() - start > count() * 4) {
    try_instead([&](Bytes& other) {
      encode_plain(other, codec);
      return true;
    });
  }
}

Strings::Strings(ByteReader& reader, std::size_t count, bool may_use_dictionary)
    : encoding_(static_cast<Encoding>(reader.take_byte())) {
  switch (encoding_) {
    case Encoding::kConstant: bytes_ = reader.take_sized(); return;
    case Encoding::kWords:
      size_ = reader.take_byte();
      if (size_ > sizeof(StringRoom)) break;
      for (std::size_t word = 0; word * kWordSize < size_; ++word)
        std::get<Words>(numbers_)[word] = Integers(reader, count);
      return;
    case Encoding::kDecimals:
      size_ = reader.take_byte();
      if (size_ != sizeof(float) && size_ != sizeof(double)) break;
      numbers_.emplace<Decimals>(reader, count, size_);
      return;
    case Encoding::kDictionary:
      size_ = reader.take_varint();
      if (!may_use_dictionary || size_ == 0 || size_ > count) break;
      dictionary_ = std::make_unique<Strings>(reader, size_, false);
      std::get<Words>(numbers_)[0] = Integers(reader, count);
      return;
    case Encoding::kPlain: {
      std::get<Words>(numbers_)[0] = Integers(reader, count);
      const Compressed compressed = Compressed::take(reader);
      if (compressed.codec == Codec::kNone) {
        bytes_ = compressed.stored;
      } else {
        compressed_ = std::make_unique<Expansion>();
        compressed_->compressed = compressed;
      }
      return;
    }
  }
  encoding_ = Encoding::kConstant;
  reader.mark_failed();
}

bool Strings::expand_once() const {
  Expansion& expansion = *compressed_;
  std::call_once(expansion.once, [&] { expansion.is_sound = expansion.compressed.expand(expansion.bytes); });
  return expansion.is_sound;
}

// The decoders are copied, since the compiler must assume that a store of bytes may change the originals.
void Strings::get_many(std::size_t first, bool backwards, std::span<std::optional<BytesView>> out,
                       StringRoom* scratch) const {
  const std::size_t step = backwards ? -1 : 1;
  const std::size_t size = size_;
  const auto unpack_last_word = [=](auto numbers) {
    for (std::size_t i = 0, index = first; i < out.size(); ++i, index += step) {
      store_big_endian(scratch[i].end() - kWordSize, numbers[index]);
      out[i].emplace(scratch[i].end() - size, size);
    }
  };
  const auto unpack_word = [=](Integers numbers, std::size_t word) {
    for (std::size_t i = 0, index = first; i < out.size(); ++i, index += step)
      store_big_endian(scratch[i].end() - (word + 1) * kWordSize, numbers[index]);
  };
  if (out.size() > 1 && encoding_ == Encoding::kWords) {
    unpack_last_word(std::get<Words>(numbers_)[0]);
    for (std::size_t word = 1; word * kWordSize < size; ++word)
      unpack_word(std::get<Words>(numbers_)[word], word);
  } else if (out.size() > 1 && encoding_ == Encoding::kDecimals) {
    const auto& decimals = std::get<Decimals>(numbers_);
    decimals.are_plain_doubles() ? unpack_last_word(decimals.plain_doubles()) : unpack_last_word(decimals);
  } else {
    for (std::size_t i = 0; i < out.size(); ++i) out[i].emplace(get(first + i * step, scratch[i]));
  }
}

std::size_t Strings::lower_bound(std::size_t begin, std::size_t end, BytesView key) const {
  if (encoding_ == Encoding::kWords && end - begin > 2) return lower_bound_in_words(begin, end, key);
  StringRoom scratch;
  return first_not(begin, end, [&](std::size_t i) { return compare_bytes(get(i, scratch), key) < 0; });
}

// The key is cut into words as the strings were, so that no string need be put together.
std::size_t Strings::lower_bound_in_words(std::size_t begin, std::size_t end, BytesView key) const {
  StringRoom padded{};
  copy_bytes(padded.end() - size_, key.substr(0, size_));
  const Words& words = std::get<Words>(numbers_);
  for (std::size_t word = (size_ + kWordSize - 1) / kWordSize; word-- > 0 && begin < end;) {
    const auto wanted = load_big_endian<std::uint64_t>(padded.end() - (word + 1) * kWordSize);
    // The first word may be short, and then its sign was extended.
    const std::uint64_t mask = UINT64_MAX >> 8 * (kWordSize - std::min(size_ - word * kWordSize, kWordSize));
    const auto at = [numbers = words[word], mask](std::size_t i) {
      return static_cast<std::uint64_t>(numbers[i]) & mask;
    };
    const auto is_less = [&](std::size_t i) { return at(i) < wanted; };
    const auto is_not_greater = [&](std::size_t i) { return at(i) <= wanted; };
    if (word == 0) {
      // A string that is all of the key's beginning is less than a longer key.
      return key.size() > size_ ? first_not(begin, end, is_not_greater) : first_not(begin, end, is_less);
    }
    // Only those with the key's word are left in doubt. Mostly that is all of them: it is a tag.
    if (is_less(begin)) begin = first_not(begin + 1, end, is_less);
    if (begin < end && !is_not_greater(end - 1)) end = first_not(begin, end - 1, is_not_greater);
  }
  return begin;
}

BytesView Strings::get_variable(std::size_t index, StringRoom& scratch) const {
  // Numbers are held within their bounds here, so that no page need be checked from end to end.
  const Integers& numbers = std::get<Words>(numbers_)[0];
  const auto number = [&](std::size_t at, std::size_t most) {
    return std::min(static_cast<std::size_t>(numbers[at]), most);
  };
  if (dictionary_) return dictionary_->get(number(index, size_ - 1), scratch);
  const BytesView all = compressed_ ? BytesView(compressed_->bytes) : bytes_;
  const std::size_t end = number(index, all.size());
  const std::size_t start = index == 0 ? 0 : number(index - 1, end);
  return all.substr(start, end - start);
}

std::string Strings::describe() const {
  constexpr std::array kNames{"constant", "words", "decimals", "dictionary", "plain"};
  if (!compressed_) return kNames[static_cast<std::size_t>(encoding_)];
  return compressed_->compressed.codec == Codec::kLz4 ? "lz4" : "zstd";
}

std::size_t Strings::expanded_size() const {
  if (dictionary_) return sizeof(Strings) + dictionary_->expanded_size();
  return compressed_ ? sizeof(Expansion) + compressed_->compressed.size : 0;
}

}  // namespace sibila::store

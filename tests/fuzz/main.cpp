// libFuzzer on one target: `fuzz --target=NAME [--seconds=CPU_TIME] [--seeds=FOLDER] [libFuzzer's
// arguments]`. It first writes the target's seeds into that folder.

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>
#include <fstream>
#include <random>

#include "base/text.h"
#include "fuzz/targets/target.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace sibila::fuzz {
namespace {

const Target* target = nullptr;
std::vector<Bytes> seeds;
std::optional<int> cpu_seconds;

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  Bytes mutate(BytesView input) {
    if (target->form == Target::Form::kProtobuf && pick(20) > 0) return mutate_field(input);
    if (target->form == Target::Form::kWords && pick(3) > 0) return splice_words(input);
    return mutate_bytes(input);
  }

 private:
  std::size_t pick(std::size_t count) { return random_() % count; }

  static Bytes mutate_bytes(BytesView input) {
    constexpr std::size_t kMostGrowth = 64;
    Bytes bytes = Bytes(input).append(kMostGrowth, '\0');
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), input.size(), bytes.size()));
    return bytes;
  }

  /// Replaces a few words with a few of a seed or of the input, if it can with some that follow the same
  /// word.
  Bytes splice_words(BytesView input) {
    const std::vector<BytesView> words = words_of(input);
    const std::vector<BytesView> donor =
        words_of(seeds.empty() || pick(3) == 0 ? input : seeds[pick(seeds.size())]);
    if (words.empty() || donor.empty()) return mutate_bytes(input);
    const std::size_t kept = pick(words.size());
    std::size_t from = pick(donor.size());
    for (std::size_t left = donor.size(); left > 0 && donor[from] != words[kept]; --left)
      from = (from + 1) % donor.size();
    const std::size_t added = 1 + pick(1 + pick(12));
    Bytes result;
    for (std::size_t i = 0; i <= kept; ++i) result += words[i];
    if (pick(8) == 0) {
      result += kEdgeNumbers[pick(kEdgeNumbers.size())];
    } else {
      for (std::size_t i = from + 1; i <= from + added && i < donor.size(); ++i) result += donor[i];
    }
    for (std::size_t i = kept + 1 + (pick(2) == 0 ? added : pick(3)); i < words.size(); ++i)
      result += words[i];
    return result;
  }

  /// Changes, drops, repeats or adds one field, at any depth, and keeps the lengths around it right.
  Bytes mutate_field(BytesView message) {
    enum WireType { kVarint = 0, kFixed64 = 1, kSized = 2 };
    std::vector<BytesView> fields;
    for (ByteReader in(message); !in.at_end();) {
      const BytesView rest = in.rest();
      const std::uint64_t type = in.take_varint() & 7;
      const std::uint64_t size = type == kFixed64 ? 8 : in.take_varint();
      if (type != kVarint) in.take(size);
      if (!in.ok() || type > kSized) return mutate_bytes(message);
      fields.push_back(rest.substr(0, rest.size() - in.rest().size()));
    }
    Bytes changed;
    if (fields.empty() || pick(12) == 0) {
      append_varint(changed, (1 + pick(16)) << 3 | (pick(2) == 0 ? kVarint : kSized));
      return Bytes(message) + changed + '\0';
    }
    // The longer of two, so that bodies get more turns than headers.
    const BytesView field =
        std::ranges::max(fields[pick(fields.size())], fields[pick(fields.size())], {}, &BytesView::size);
    ByteReader in(field);
    const std::uint64_t tag = in.take_varint();
    append_varint(changed, tag);
    if (pick(12) == 0) {
      changed = pick(2) == 0 ? Bytes() : Bytes(field).append(field);
    } else if ((tag & 7) == kSized) {
      append_sized(changed, mutate_field(in.take_sized()));
    } else if ((tag & 7) == kVarint) {
      append_varint(changed, (pick(2) == 0 ? in.take_varint() : (pick(2) << pick(64))) + pick(5) - 2);
    } else {
      changed += mutate_bytes(in.rest()).append(8, '\0').substr(0, 8);
    }
    return Bytes(message).replace(field.data() - message.data(), field.size(), changed);
  }

  static constexpr auto kEdgeNumbers = std::to_array<BytesView>(
      {"0 ", "-1 ", "2147483647 ", "-2147483648 ", "9223372036854775807 ", "-9223372036854775808 ", "1e308 ",
       "1e2147483647 ", "1e-2147483647 ", "NaN ", "null ", "0x "});

  std::minstd_rand random_;
};

void initialise(std::span<char*> arguments) {
  const auto option = [&](std::string_view name) {
    const auto found =
        std::ranges::find_if(arguments, [&](std::string_view one) { return one.starts_with(name); });
    return found == arguments.end() ? std::string_view() : std::string_view(*found).substr(name.size());
  };
  const auto named = std::ranges::find(targets(), option("--target="), &Target::name);
  if (named == targets().end()) {
    fmt::print(stderr, "The targets are:");
    for (const Target* each : targets()) fmt::print(stderr, " {}", each->name);
    fmt::print(stderr, "\n");
    std::exit(2);
  }
  target = *named;
  cpu_seconds = parse_integer<int>(option("--seconds="));
  const std::filesystem::path folder = option("--seeds=");
  if (folder.empty()) return;
  seeds = target->seeds();
  for (const Bytes& seed : seeds) std::ofstream(folder / to_hex(md5(seed)), std::ios::binary) << seed;
}

}  // namespace
}  // namespace sibila::fuzz

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  sibila::fuzz::initialise({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using sibila::fuzz::cpu_seconds;
  sibila::fuzz::target->run({data, size});
  // libFuzzer's own limit is of wall time. This signal asks it to end in good order.
  if (cpu_seconds && std::clock() / CLOCKS_PER_SEC >= *cpu_seconds) std::raise(SIGUSR1);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  return sibila::fuzz::Mutator(seed).mutate({data, size}).copy(data, max_size);
}
// NOLINTEND(readability-identifier-naming)

#include "store/merge/deletions.h"

namespace sibila::store {

Result<> Deletions::Input::move_to(const Key& key) {
  if (asked.key() <= key && (!has_fragment || key < fragment.end_key())) return {};
  has_fragment = TRY(source->find(key, fragment));
  // Its answer is the same for all the keys that the fragment covers.
  asked = has_fragment ? std::min(key, fragment.start.key()) : key;
  return {};
}

Result<> Deletions::add(std::unique_ptr<DeletionSource> source, const Extent& extent) {
  Input input{std::move(source), extent.lower};
  input.has_fragment = TRY(input.source->find(extent.lower.key(), input.fragment));
  if (input.has_fragment && input.fragment.start.key() < extent.upper.key())
    inputs_.push_back(std::move(input));
  return {};
}

Result<const Fragment*> Deletions::newest_at(const Key& key) {
  const Fragment* newest = nullptr;
  for (Input& input : inputs_) {
    TRY(input.move_to(key));
    if (!input.has_fragment || key < input.fragment.start.key()) continue;
    if (newest == nullptr || input.fragment.deletion > newest->deletion) newest = &input.fragment;
  }
  return newest;
}

std::size_t Deletions::count_hidden(const TreeCursor& rows, std::size_t most) {
  std::size_t count = 0;
  for (Input& input : inputs_) count = std::max(count, input.source->count_hidden(rows, most));
  return count;
}

Result<bool> Deletions::next_fragment(const Key& key, Fragment& found) {
  std::optional<Key> start;
  for (Input& input : inputs_) {
    TRY(input.move_to(key));
    if (!input.has_fragment) continue;
    const Key first = std::max(key, input.fragment.start.key());
    if (!start || first < *start) start = first;
  }
  if (!start) return false;
  // No input moves, since each ends after the start.
  const Fragment& newest = *TRY(newest_at(*start));
  BytesView end = newest.end;
  for (const Input& input : inputs_) {
    if (!input.has_fragment || !same_partition(input.fragment.start.key(), *start)) continue;
    // One that ends sooner may be followed by a newer one.
    const BytesView input_start = input.fragment.start.suffix;
    end = std::min<BytesView>(end, input_start > start->suffix ? input_start : input.fragment.end);
  }
  found.start = *start;
  found.end = end;
  found.deletion = newest.deletion;
  return true;
}

Result<bool> Deletions::join_and_pass(Fragment& piece, Fragment& joined) {
  joined = piece;
  while (TRY(next_fragment(joined.end_key(), piece))) {
    if (piece.start.key() != joined.end_key() || piece.deletion != joined.deletion) return true;
    joined.end = piece.end;
  }
  return false;
}

}  // namespace sibila::store

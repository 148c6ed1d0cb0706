#pragma once

#include "cluster/context.h"

/// Reads the messages that a Section holds as its values.
namespace sibila::cluster {

template <typename Message>
struct Stored {
  Bytes key;
  Message message;
};

/// The least key above `key`, where the next page of a list starts.
inline Bytes key_after(BytesView key) {
  return replica::concat(key, '\0');
}

/// The start of `range`, in order, up to about a megabyte. It is empty only if the range is.
template <typename Message>
Result<std::vector<Stored<Message>>> read_page(store::Snapshot& snapshot, replica::Section section,
                                               store::EntryRange range) {
  range.most_bytes = 1 << 20;
  std::vector<Stored<Message>> page;
  for (auto& [key, value] : TRY(store::list_entries(snapshot, table_of(section), range)))
    page.push_back({std::move(key), TRY(parse<Message>(value))});
  return page;
}

/// Likewise, on a thread that may block.
template <typename Message>
Async<std::vector<Stored<Message>>> load_page(Context& context, replica::Section section,
                                              store::EntryRange range) {
  std::vector<Stored<Message>> page;
  co_await context.inspect([&](store::Snapshot& snapshot) -> Result<> {
    page = TRY(read_page<Message>(snapshot, section, range));
    return {};
  });
  co_return page;
}

}  // namespace sibila::cluster

#include "upgrade/new_store.h"

#include "store/log/log_writer.h"

namespace sibila::upgrade {

Result<> NewStore::end_table(store::TableId table) {
  if (const store::RunPtr run = TRY(run_.finish()))
    manifest_.version.tables[table] = std::make_shared<const store::Runs>(store::Runs{run});
  return {};
}

Result<> NewStore::finish(Timestamp clock) {
  manifest_.clock = clock;
  manifest_.logs = {TRY(store::create_log_file(files_.disk(), manifest_.next_number++)).number};
  return store::write_manifest(files_.disk(), manifest_);
}

}  // namespace sibila::upgrade

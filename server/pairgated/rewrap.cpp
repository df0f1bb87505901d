#include "rewrap.hpp"

#include <iostream>
#include <system_error>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "commands.hpp"
#include "data_folder.hpp"
#include "keys/reseal.hpp"
#include "maintenance.hpp"
#include "refusal/refusal.hpp"
#include "store/store.hpp"

namespace pairgate::server {
namespace {

namespace fs = std::filesystem;
using keys::WrappingKey;

bool opens(const WrappingFiles& files, keys::KeyStore& store) {
  if (!fs::exists(file_of(files))) return false;
  try {
    const keys::Sealer sealer(key_in(files), store.load_seal());
    return true;
  } catch (const keys::WrongWrappingKey&) {
    return false;
  }
}

// Returns what it did.
std::string change_wrapping(store::Store& store, const Invocation& invocation) {
  const WrappingFiles& next = invocation.other_wrapping;
  const bool is_new = !next.key_file.empty() && !fs::exists(next.key_file);
  const std::string target = (is_new ? "a new wrapping key in " : "") + quoted(file_of(next));
  try {
    // The file is on disk before anything depends on it.
    const std::size_t count = keys::rewrap(store, current_key(invocation.settings, false), [&] {
      if (is_new) keys::make_key_file(next.key_file);
      return key_in(next);
    });
    return "Sealed " + counted(count, "key") + " under " + target;
  } catch (const keys::WrongWrappingKey&) {
    // A run that was cut short may have got this far.
    if (!opens(next, store)) throw;
    return "The keys were already sealed under " + target;
  }
}

std::string advice_after_rewrap(const Invocation& invocation) {
  const WrappingFiles& next = invocation.other_wrapping;
  const fs::path in_folder = keys::default_key_file(invocation.settings.data);
  std::error_code missing;
  std::string advice =
      "The old key still opens older backups, and any .replaced- copies beside the database";
  if (fs::equivalent(in_folder, next.key_file, missing)) {
    return "The server finds it there when no other is set. " + advice;
  }
  if (fs::exists(in_folder)) {
    advice += ". " + quoted(in_folder) +
              " is now stale: move it to where those backups are safe, or delete it with them";
  }
  return std::string("Start the server with ") +
         (next.key_file.empty() ? "--passphrase-file " : "--wrapping-key-file ") +
         quoted(file_of(next)) + ". " + advice;
}

}  // namespace

WrappingKey current_key(const Settings& settings, bool may_create) {
  return keys::find_wrapping_key(settings.wrapping.key_file, settings.wrapping.passphrase_file,
                                 settings.data, may_create);
}

WrappingKey key_in(const WrappingFiles& files) {
  return WrappingKey::from_file(files.key_file, files.passphrase_file);
}

const fs::path& file_of(const WrappingFiles& files) {
  return files.key_file.empty() ? files.passphrase_file : files.key_file;
}

void rewrap(const Invocation& invocation) {
  const Settings& settings = invocation.settings;
  require_database(settings);
  const FileLock lock = lock_data(settings);
  const auto store = open_store_of(settings);
  if (auto* shared = dynamic_cast<store::SharedStore*>(store.get());
      shared && shared->has_replicas())
    throw std::runtime_error("a replica is using the database: stop them all first");
  std::string done;
  try {
    done = change_wrapping(*store, invocation);
    store->erase_traces();
  } catch (const Refusal& refusal) {
    throw std::runtime_error(
        (done.empty() ? "the rewrap failed" : done + ", but their old copies are not yet erased") +
        ": " + refusal.metadata().at("cause") + ". Mend that, and run the same command again");
  }
  std::cout << done << ". " << advice_after_rewrap(invocation) << ".\n";
}

}  // namespace pairgate::server

// The keys of the plates in the queue. Each is a small file of its own, outside the reader's
// folder, so that a copy of that shows no plate, and destroying a key spoils every copy of its
// plates.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/files.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll::reader {

// Tells whoever runs the reader of something that does not stop it.
using Note = std::function<void(const std::string&)>;

class PlateKeys {
 public:
  struct Sealed {
    std::string key;  // its name, or empty for no plate
    Bytes bytes;
  };

  // Many readers may share the folder. `clock` names a simulated clock, and is otherwise empty.
  // While the folder cannot be written, new keys live in memory only.
  explicit PlateKeys(std::filesystem::path folder, std::string_view clock = {}, Note note = {});

  const std::filesystem::path& folder() const { return folder_; }
  static Seconds expiry_of(std::string_view name);

  // The key is on disk first. It expires by `expiry`, and not before `least_expiry`.
  Sealed seal(std::string_view plate, Seconds least_expiry, Seconds expiry);
  // Nothing if its key is gone, or either is damaged.
  std::optional<std::string> open(const Sealed& sealed);
  bool has(const std::string& name) { return find(name) != nullptr; }

  // The next plate gets a new key, so that this one can go with its last plate.
  void retire() { current_.clear(); }

  // Copies a key from elsewhere, and returns its new name.
  std::string adopt(const std::filesystem::path& file);
  void destroy(const std::string& name);
  // Destroys the expired keys of all readers on this clock, since a folder may be gone.
  void sweep(Seconds time);

 private:
  const SecretText* find(const std::string& name);
  std::string add(Seconds expiry, SecretText secret);

  std::filesystem::path folder_;
  std::string ending_;  // of the names of this clock's keys
  Note note_;
  bool can_write_ = true;
  std::map<std::string, SecretText> secrets_;
  std::string current_;
};

// Overwrites a key's file, and removes it.
void shred_key(const std::filesystem::path& file);

}  // namespace pairgate::toll::reader

// The keys of the plates in the queue. Each is a small file of its own, apart from the database, so
// that destroying it also spoils whatever copies of its plates the disk still has.
#pragma once

#include <map>
#include <optional>

#include "base/files.hpp"
#include "protocol/basics.hpp"

namespace pairgate::toll::reader {

// For its owner alone, and durably, unless it is there.
void make_private_folder(const std::filesystem::path& folder);

class PlateKeys {
 public:
  struct Sealed {
    std::string key;  // its name, or empty for no plate
    Bytes bytes;
  };

  explicit PlateKeys(std::filesystem::path folder);

  // The key is on disk first. It is destroyed by `expiry`, and not before `least_expiry`.
  Sealed seal(std::string_view plate, Seconds least_expiry, Seconds expiry);

  // Nothing if its key is gone, or either is damaged.
  std::optional<std::string> open(const Sealed& sealed) const;

  // The next plate gets a new key, so that this one can go with its last plate.
  void retire() { current_.clear(); }

  std::vector<std::string> expiring_by(Seconds time) const;
  void destroy(const std::string& name);

 private:
  struct Key {
    Seconds expiry = 0;
    SecretText secret;
  };

  std::string make_key(Seconds expiry);

  std::filesystem::path folder_;
  std::map<std::string, Key> keys_;
  std::string current_;
};

}  // namespace pairgate::toll::reader

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "keys/key_ring.hpp"
#include "pairgate/types.hpp"
#include "pairgate/v1/verification.pb.h"

namespace pairgate::services {

// The search for the version of a stored key that made an item's signature.
class VersionSearch {
 public:
  // `key` is null if there is none of the item's name. It must outlast the search.
  VersionSearch(const v1::VerifyItem& item, const keys::Key* key);

  // Sets the item's key, suite and tag to those of the next version, and returns nothing; or
  // returns the verdict, if no version is left. Throws Refusal if a corrupt one leaves it in doubt.
  std::optional<Verdict> advance(VerifyItem& item);

  // The most times that advance() can set a key, before it is first called.
  std::size_t most_passes() const;

  // The version that advance() chose, or the newest of an aggregate's.
  std::uint32_t version() const { return version_; }

 private:
  // For an item that brings public keys, which leave nothing to search for.
  std::optional<Verdict> match_keys(VerifyItem& item);
  Verdict last_word() const;

  const keys::Key* key_;
  std::optional<Verdict> refusal_;
  bool brings_keys_;
  std::size_t unseen_ = 0;  // the versions from lowest_ up to this one are yet to be seen
  std::size_t lowest_ = 1;
  std::uint32_t version_ = 0;
  std::size_t tried_ = 0;
  bool passed_corrupt_ = false;
};

}  // namespace pairgate::services

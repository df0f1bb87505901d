// What authenticates the callers' records, under keys that are derived from the sealing key.
//
// A caller's *tag* covers its record and its *state*. The *root* is sealed, and has a sum over all
// the states, so that a record which was valid once cannot be put back with its tag.
#pragma once

#include <openssl/evp.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "callers/caller.hpp"
#include "keys/sealer.hpp"
#include "openssl/objects.hpp"

namespace pairgate::store {

struct CallerState {
  // Names its last change, in any copy of the database. Positive ones rise, and are about the time
  // in microseconds. A negative one is a digest of a record from before there were tags. 0 is none.
  std::int64_t revision = 0;
  std::int64_t doubts = 0;  // bit 0 for its grants, and a bit above it for each held credential
};

// Each state adds a term by XOR: a MAC, and the state's own numbers. So if one state has been
// replaced, the difference between two sums says what it was.
struct CallerSum {
  callers::Digest mac{};
  std::int64_t revisions = 0;
  std::int64_t doubts = 0;

  CallerSum& operator^=(const CallerSum& other);
  bool is_zero() const;
};

struct CallerRoot {
  std::int64_t revision = 0;  // it rises with every write
  CallerSum sum{};
};

// For one thread.
class CallerTags {
 public:
  explicit CallerTags(const keys::Sealer& sealer);

  // `caller` is null for one that was deleted.
  Bytes tag(const std::string& name, CallerState state, const callers::Caller* caller);
  bool is_tag(ByteView tag, const std::string& name, CallerState state,
              const callers::Caller* caller);
  CallerSum term(const std::string& name, CallerState state);

  Bytes seal(const CallerRoot& root) const;
  std::optional<CallerRoot> open(ByteView sealed) const;

 private:
  callers::Digest mac(ByteView message);

  keys::Sealer::Key tag_key_;
  keys::Sealer::Key root_key_;
  openssl::Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> context_;
};

// The same for the same record, in any database.
std::int64_t inherited_revision(const callers::Caller& caller);

}  // namespace pairgate::store

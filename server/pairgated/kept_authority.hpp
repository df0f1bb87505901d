// The state folder's copy of the CA, sealed as in tls/. A backup has none, so this is what keeps
// callers' profiles working when the data folder is lost. It is named by a secret of the database,
// which outlasts a rewrap and is in every backup.
#pragma once

#include "keys/key_ring.hpp"
#include "secrets/vault.hpp"
#include "settings.hpp"

namespace pairgate::server {

// For each start. A CA in the clear is not kept, and a failure is a warning.
void keep_authority(const Settings& settings, keys::KeyRing& ring);

// Anyone who can write the data folder can put a CA in the clear there. Throws
// std::invalid_argument if one has taken the place of a sealed one.
void refuse_planted_authority(const Settings& settings, keys::KeyRing& ring);

// After a restore. Gives a folder with no CA the kept one, and an administrator's profile. It
// prints what it did, or what the operator must do.
void put_authority_back(const Settings& settings, secrets::Vault& vault,
                        const keys::WrappingKey& key);

}  // namespace pairgate::server

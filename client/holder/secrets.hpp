// All that derives from a wallet's seed, in format 1. See docs/reference/formats.md.
#pragma once

#include "blind/blind.hpp"
#include "pairgate/token.hpp"
#include "token_list/seed.hpp"

namespace pairgate::holder {

using token_list::Seed;

// The secrets of the tokens from `first` on.
blind::Drafts drafts_of(const Seed& seed, const TokenKey& key, std::uint64_t first,
                        std::size_t count);
// The id of the request that starts at this index. It looks random to the server.
Bytes request_id(const Seed& seed, const TokenKey& key, std::uint64_t first);
// Nothing if the id is not from this seed and key.
std::optional<std::uint64_t> index_in(const Seed& seed, const TokenKey& key, ByteView id);

}  // namespace pairgate::holder

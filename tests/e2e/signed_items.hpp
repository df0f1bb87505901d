#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pairgate/bls.hpp"
#include "pairgate/client.hpp"
#include "server_process/server_process.hpp"

namespace pairgate::test {

Client connect(const ServerProcess& server);

// The same key for the same suite and number.
bls::SecretKey numbered_key(Suite suite, std::size_t number);
Bytes numbered_message(std::size_t number);

// Valid items with distinct messages, in `keys` runs under one key each.
std::vector<VerifyItem> signed_items(Suite suite, std::size_t count, std::size_t keys = 1);

// The items' signatures, added up.
VerifyItem aggregate_of(const std::vector<VerifyItem>& items);

// "INDEX REASON" for each verdict that is not valid.
using Faults = std::vector<std::string>;
Faults faults_in(const std::vector<Verdict>& verdicts);

}  // namespace pairgate::test

// What the commands of `pairgate token` share.
#pragma once

#include "cli/commands.hpp"

namespace pairgate::cli {

// A token key's windows and limits.
Json terms_as_json(const TokenKey& key);
std::string terms_as_text(const TokenKey& key);

void add_wallet_commands(Command group);
void add_redeem_command(Command group);

}  // namespace pairgate::cli

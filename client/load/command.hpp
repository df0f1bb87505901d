// `pairgate load`. docs/guides/load.md describes it.
#pragma once

#include <functional>
#include <string_view>

#include "cmdline/errors.hpp"
#include "load/options.hpp"
#include "pairgate/client.hpp"

namespace pairgate::load {

using Writer = std::function<void(std::string_view)>;

// Gives the report to `write` as it grows, and says what it is doing on standard error. While the
// load runs, SIGINT and SIGTERM end it early. Throws ServiceError if the server cannot be reached
// at the start, and another exception if an option or a file is unusable.
cmdline::ExitStatus run(const Options& options, const ClientOptions& client, bool json,
                        const Writer& write);

}  // namespace pairgate::load

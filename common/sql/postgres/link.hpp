// Reaching a PostgreSQL server.
#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>
#include <string_view>

namespace pairgate::postgres {

using Link = std::unique_ptr<PGconn, void (*)(PGconn*)>;

// One that does not block. Throws sql::Error.
Link open_link(const std::string& url);

// libpq's messages run over several lines.
std::string on_one_line(std::string_view text);

}  // namespace pairgate::postgres

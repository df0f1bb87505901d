// Where the commands that work on a whole database find it.
#pragma once

#include "settings.hpp"

namespace pairgate::server {

// Whether it is PostgreSQL.
bool is_shared(const Settings& settings);
// The file of one that is not.
std::filesystem::path database_of(const Settings& settings);
// Throws std::invalid_argument if there is none, since opening it would make it.
void require_database(const Settings& settings);

}  // namespace pairgate::server

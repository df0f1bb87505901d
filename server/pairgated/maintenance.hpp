// The commands other than serving. Each throws std::invalid_argument if what it was given is wrong.
#pragma once

#include "settings.hpp"

namespace pairgate::server {

void backup(const Invocation& invocation);
void restore(const Invocation& invocation);
void rewrap(const Invocation& invocation);
void move_database(const Invocation& invocation);
void reset_admin(const Settings& settings);
void suspend(const Settings& settings);

}  // namespace pairgate::server

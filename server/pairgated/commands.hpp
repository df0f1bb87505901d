// The commands. Each throws std::invalid_argument if what it was given is wrong.
#pragma once

#include "settings.hpp"

namespace pairgate::server {

// Until SIGINT or SIGTERM, and then it drains.
void serve(const Invocation& invocation);
void backup(const Invocation& invocation);
void restore(const Invocation& invocation);
void rewrap(const Invocation& invocation);
void move_secrets(const Invocation& invocation);
void reset_admin(const Invocation& invocation);
void move_database(const Invocation& invocation);
void suspend(const Invocation& invocation);

}  // namespace pairgate::server

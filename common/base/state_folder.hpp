// Where a program keeps what must not be copied, or put back, with its data.
#pragma once

#include <filesystem>

namespace pairgate {

// $XDG_STATE_HOME/pairgate, or ~/.local/state/pairgate; but for a service whose home is
// /var/lib/NAME, /var/lib/NAME-state if that exists. It is not made. Throws std::invalid_argument
// if no home is known.
std::filesystem::path default_state_folder();

// Makes the folder and its missing parents, durably and for their owner alone. Throws
// std::runtime_error, naming the folder.
void make_private_folders(const std::filesystem::path& folder);

}  // namespace pairgate

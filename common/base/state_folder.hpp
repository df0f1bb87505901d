// Where a program keeps what must not be copied, or put back, with its data.
#pragma once

#include <filesystem>

namespace pairgate {

// $XDG_STATE_HOME/pairgate, or ~/.local/state/pairgate. It is not made. Throws
// std::invalid_argument if neither is known.
std::filesystem::path default_state_folder();

// Makes the folder and its missing parents, durably and for their owner alone. Throws
// std::runtime_error, naming the folder.
void make_private_folders(const std::filesystem::path& folder);

}  // namespace pairgate

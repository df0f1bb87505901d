#pragma once

#include "toll_store/folder_store.hpp"

namespace pairgate::toll::backend {

// Fills a new PostgreSQL database from a data folder, reads each table back and compares it.
// Returns how many rows there are.
std::uint64_t copy_to_postgres(FolderStore& store, const std::filesystem::path& folder,
                               const std::string& url);

}  // namespace pairgate::toll::backend

// The certificate that the console shows, and the names that it therefore answers to.
#pragma once

#include <filesystem>

#include "tls/x509.hpp"

namespace pairgate::toll::console {

struct Identity {
  // Both are in PEM. Throws std::invalid_argument, naming the file.
  Identity(const std::filesystem::path& chain_file, const std::filesystem::path& key_file);

  // By a browser's rules, which take wildcards.
  bool has_name(const std::string& host) const;
  // `preferred` if it has that name, or else its first plain one.
  std::string name(const std::string& preferred) const;

  std::shared_ptr<SSL_CTX> context;
  tls::Certificate certificate;
};

}  // namespace pairgate::toll::console

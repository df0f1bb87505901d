// The certificates that an operator brings.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tls/x509.hpp"

namespace pairgate::tls {

struct ServerCertificate {
  CertifiedKey presented;
  Chain roots;  // for its clients to trust; none, for the system's
};

// These throw std::invalid_argument, naming the file and what is wrong with it.
ServerCertificate read_own_certificate(const Settings& settings);
Chain read_roots(const std::filesystem::path& file);

// Notices when files are replaced, in place or behind a symbolic link.
class Watch {
 public:
  // Make it before the files are first read. Paths that are empty are left out.
  Watch(std::string subject, std::vector<std::filesystem::path> files);

  // Runs `load` if they have changed, or if it threw last time: a certificate may have come into
  // date since. Each cause of failure is logged once.
  void reload(const std::function<void()>& load);

 private:
  std::vector<std::int64_t> stamp() const;

  std::string subject_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::int64_t> seen_;
  std::string failure_;
};

}  // namespace pairgate::tls

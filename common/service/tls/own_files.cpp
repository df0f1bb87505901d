#include "tls/own_files.hpp"

#include <openssl/x509v3.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "telemetry/log.hpp"
#include "tls/pem.hpp"

namespace pairgate::tls {

namespace fs = std::filesystem;
using telemetry::Level;

ServerCertificate read_own_certificate(const Settings& settings) {
  const fs::path& file = settings.certificate;
  const Chain chain = read_chain(file);
  const Key key = read_private_key(settings.private_key, Readers::group);
  const Certificate& leaf = chain.front();
  if (!belong_together(leaf, key)) {
    throw file_error(settings.private_key,
                     "is not the key of the first certificate in \"" + file.string() + '"');
  }
  if (const auto fault = key_fault(key)) throw file_error(settings.private_key, *fault);
  if (const auto fault = date_fault(leaf)) throw file_error(file, *fault);
  if (X509_check_purpose(leaf.get(), X509_PURPOSE_SSL_SERVER, 0) != 1)
    throw file_error(file, "is not for a server: its key usages forbid that");

  Chain roots;
  if (!settings.ca.empty())
    roots = read_roots(settings.ca);
  else if (is_self_signed(chain.back()))
    roots = {chain.back()};

  if (const auto fault = chain_fault(chain, roots, Role::server)) {
    if (!roots.empty()) throw file_error(file, "would be refused by clients of its CA: " + *fault);
    // Its clients may have a root that this machine lacks.
    telemetry::log(Level::warning,
                   "the system's roots do not vouch for tls.certificate: set tls.ca, which "
                   "admin.toml then gets",
                   {{"cause", *fault}});
  }
  return {{chain, key}, roots};
}

Chain read_roots(const fs::path& file) {
  Chain roots = read_chain(file);
  if (std::none_of(roots.begin(), roots.end(), is_self_signed))
    throw file_error(file, "holds no root: add the self-signed certificate that ends the chain");
  return roots;
}

Watch::Watch(std::string subject, std::vector<fs::path> files)
    : subject_(std::move(subject)), files_(std::move(files)) {
  std::erase(files_, fs::path());
  seen_ = stamp();
}

void Watch::reload(const std::function<void()>& load) {
  if (const auto current = stamp(); std::exchange(seen_, current) == current && failure_.empty())
    return;
  try {
    load();
    failure_.clear();
    telemetry::log(Level::info, "took up replaced TLS files", {{"setting", subject_}});
  } catch (const std::exception& error) {
    if (std::exchange(failure_, error.what()) == error.what()) return;
    telemetry::log(Level::warning, "replaced TLS files are unusable, so the earlier ones stay",
                   {{"setting", subject_}, {"cause", failure_}});
  }
}

std::vector<std::int64_t> Watch::stamp() const {
  std::vector<std::int64_t> marks;
  for (const fs::path& file : files_) {
    struct stat status{};
    const int result = stat(file.c_str(), &status);
    marks.insert(marks.end(), {result, static_cast<std::int64_t>(status.st_ino), status.st_size,
                               status.st_ctim.tv_sec, status.st_ctim.tv_nsec});
  }
  return marks;
}

}  // namespace pairgate::tls

#include "console/identity.hpp"

#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "tls/pem.hpp"
#include "tls/policy.hpp"

namespace pairgate::toll::console {

Identity::Identity(const std::filesystem::path& chain_file, const std::filesystem::path& key_file)
    : context(tls::owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free)) {
  const tls::ErrorScope errors;
  tls::apply_server_policy(context.get());
  // OpenSSL would look for PEM in a pipe or a device for as long as it gave text.
  for (const std::filesystem::path& file : {key_file, chain_file}) {
    std::error_code unknown;
    if (std::filesystem::is_other(file, unknown))
      throw tls::file_error(file, "is not a regular file");
  }
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  // Unlike tls::read_private_key, this takes a file of any mode.
  if (SSL_CTX_use_PrivateKey_file(context.get(), key_file.c_str(), SSL_FILETYPE_PEM) != 1)
    throw tls::file_error(key_file, "cannot be read as a private key in PEM, with no passphrase");
  if (SSL_CTX_use_certificate_chain_file(context.get(), chain_file.c_str()) != 1)
    throw tls::file_error(chain_file, "cannot be read as a certificate in PEM");
  if (SSL_CTX_check_private_key(context.get()) != 1)
    throw tls::file_error(key_file, "is not the key of the console's certificate");
  certificate = {context, SSL_CTX_get0_certificate(context.get())};
}

bool Identity::has_name(const std::string& host) const {
  const bool is_ipv6 = host.starts_with('[') && host.ends_with(']');
  const std::string address = is_ipv6 ? host.substr(1, host.size() - 2) : host;
  return !host.starts_with('.') &&
         (X509_check_ip_asc(certificate.get(), address.c_str(), 0) == 1 ||
          X509_check_host(certificate.get(), host.data(), host.size(), 0, nullptr) == 1);
}

std::string Identity::name(const std::string& preferred) const {
  if (has_name(preferred)) return preferred;
  const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> names(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(certificate.get(), NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* each = sk_GENERAL_NAME_value(names.get(), i);
    if (each->type != GEN_DNS) continue;
    const unsigned char* text = ASN1_STRING_get0_data(each->d.dNSName);
    std::string found(text, text + ASN1_STRING_length(each->d.dNSName));
    if (!found.starts_with('*')) return found;
  }
  return preferred;
}

}  // namespace pairgate::toll::console

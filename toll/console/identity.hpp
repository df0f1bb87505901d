// The certificate that the console shows, and the names that it therefore answers to.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <ctime>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/files.hpp"

namespace pairgate::toll::console {

inline std::string without_brackets(const std::string& host) {
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

// Throws std::invalid_argument, naming the file.
inline void load_identity(SSL_CTX* tls, const std::filesystem::path& certificate,
                          const std::filesystem::path& private_key) {
  const auto refuse = [](const std::filesystem::path& file, const char* cause) {
    ERR_clear_error();
    throw std::invalid_argument(quoted(file) + cause);
  };
  // OpenSSL would look for PEM in a pipe or a device for as long as it gave text.
  for (const std::filesystem::path& file : {private_key, certificate}) {
    std::error_code unknown;
    if (std::filesystem::is_other(file, unknown)) refuse(file, " is not a regular file");
  }
  SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(tls, "ECDHE+AESGCM:ECDHE+CHACHA20");
  SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION | SSL_OP_CLEANSE_PLAINTEXT);
  // OpenSSL would otherwise ask for a passphrase on the terminal.
  SSL_CTX_set_default_passwd_cb(tls, [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_PrivateKey_file(tls, private_key.c_str(), SSL_FILETYPE_PEM) != 1)
    refuse(private_key, " cannot be read as a private key in PEM, with no passphrase");
  if (SSL_CTX_use_certificate_chain_file(tls, certificate.c_str()) != 1)
    refuse(certificate, " cannot be read as a certificate in PEM");
  if (SSL_CTX_check_private_key(tls) != 1)
    refuse(private_key, " is not the key of the console's certificate");
}

inline bool is_named(X509* certificate, const std::string& host) {
  return !host.starts_with('.') &&
         (X509_check_ip_asc(certificate, without_brackets(host).c_str(), 0) == 1 ||
          X509_check_host(certificate, host.data(), host.size(), 0, nullptr) == 1);
}

// A host that a browser will accept the certificate for: `preferred`, or else its first plain name.
inline std::string name_in(X509* certificate, const std::string& preferred) {
  if (is_named(certificate, preferred)) return preferred;
  const std::unique_ptr<GENERAL_NAMES, void (*)(GENERAL_NAMES*)> names(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME* each = sk_GENERAL_NAME_value(names.get(), i);
    if (each->type != GEN_DNS) continue;
    const unsigned char* text = ASN1_STRING_get0_data(each->d.dNSName);
    std::string name(text, text + ASN1_STRING_length(each->d.dNSName));
    if (!name.starts_with('*')) return name;
  }
  return preferred;
}

inline std::int64_t expire_time_of(const X509* certificate) {
  std::tm parts{};
  return ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &parts) == 1 ? timegm(&parts) : 0;
}

}  // namespace pairgate::toll::console

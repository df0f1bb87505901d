#include "tls/issue.hpp"

#include <openssl/bn.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <utility>

#include "tls/pem.hpp"

namespace pairgate::tls {
namespace {

using Extensions = std::vector<std::pair<int, std::string>>;

constexpr std::int64_t first_start = day;            // 1970-01-02
constexpr std::int64_t surely_past = 1'767'225'600;  // 2026-01-01
constexpr std::int64_t last_end = 253'402'300'799;   // 9999-12-31
constexpr int serial_bits = 127;

void add_to_subject(X509* certificate, int part, const std::string& text) {
  require(X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), part, MBSTRING_UTF8,
                                     reinterpret_cast<const unsigned char*>(text.data()),
                                     static_cast<int>(text.size()), -1, 0) == 1);
}

Certificate unsigned_certificate(const Key& key, const std::string& unit, const std::string& name,
                                 Period period) {
  Certificate certificate = owned(X509_new(), X509_free);
  X509* const draft = certificate.get();
  const auto serial = owned(BN_new(), BN_free);
  require(X509_set_version(draft, X509_VERSION_3) == 1 &&
          BN_rand(serial.get(), serial_bits, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
          BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(draft)) != nullptr &&
          ASN1_TIME_set(X509_getm_notBefore(draft), period.start) != nullptr &&
          ASN1_TIME_set(X509_getm_notAfter(draft), period.end) != nullptr &&
          X509_set_pubkey(draft, key.get()) == 1);
  add_to_subject(draft, NID_organizationalUnitName, unit);
  add_to_subject(draft, NID_commonName, name);
  return certificate;
}

void sign(X509* draft, const Extensions& extensions, X509* issuer, const Key& issuer_key) {
  require(X509_set_issuer_name(draft, X509_get_subject_name(issuer)) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, draft, nullptr, nullptr, 0);
  for (const auto& [kind, value] : extensions) {
    const auto extension =
        owned(X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str()), X509_EXTENSION_free);
    require(X509_add_ext(draft, extension.get(), -1) == 1);
  }
  require(X509_sign(draft, issuer_key.get(), EVP_sha256()) > 0);
}

Certificate issue_leaf(const CertifiedKey& issuer, const Key& key, const std::string& unit,
                       const std::string& name, Period period, Extensions extensions) {
  period.end = std::min(period.end, end_of(issuer.chain.front()));
  Certificate certificate = unsigned_certificate(key, unit, name, period);
  extensions.insert(extensions.end(), {{NID_basic_constraints, "critical,CA:FALSE"},
                                       {NID_key_usage, "critical,digitalSignature"},
                                       {NID_subject_key_identifier, "hash"},
                                       {NID_authority_key_identifier, "keyid:always"}});
  sign(certificate.get(), extensions, issuer.chain.front().get(), issuer.key);
  return certificate;
}

}  // namespace

Period next_days(std::int64_t days) {
  return {first_start, std::max(now(), surely_past) + days * day};
}

Period all_time() { return {first_start, last_end}; }

Key generate_key() {
  return owned(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
}

KeyPair generate_key_pair() {
  const ErrorScope errors;
  const Key key = generate_key();
  return {private_pem(key), public_pem(key)};
}

Certificate issue_root(const Key& key, Period period) {
  std::array<char, 17> id{};
  require(OPENSSL_buf2hexstr_ex(id.data(), id.size(), nullptr, digest_of(key).data(), id.size() / 2,
                                '\0') == 1);
  Certificate root =
      unsigned_certificate(key, "Pairgate", std::string("Local CA ") + id.data(), period);
  sign(root.get(),
       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
        {NID_key_usage, "critical,keyCertSign,cRLSign"},
        {NID_subject_key_identifier, "hash"}},
       root.get(), key);
  return root;
}

Certificate issue_server(const CertifiedKey& issuer, const Key& key, const Names& names,
                         Period period) {
  // A canonical name has no comma.
  std::string list;
  for (const std::string& name : names) list += (is_ip_address(name) ? ",IP:" : ",DNS:") + name;
  return issue_leaf(issuer, key, "Pairgate servers", "pairgated", period,
                    {{NID_ext_key_usage, "serverAuth"}, {NID_subject_alt_name, list.substr(1)}});
}

Certificate issue_client(const CertifiedKey& issuer, const Key& key, const std::string& caller,
                         Period period) {
  return issue_leaf(issuer, key, "Pairgate callers", caller, period,
                    {{NID_ext_key_usage, "clientAuth"}});
}

}  // namespace pairgate::tls

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "support/present.hpp"
#include "tls/pem.hpp"
#include "tls/sealed_key.hpp"
#include "tls/sealing.hpp"

namespace pairgate::test {
namespace {

using namespace tls;

struct Folders {
  Certificates start(const Settings& settings = {}, const std::string& host = "127.0.0.1") const {
    return {local, settings, host, vault, [this] { return has_jumped; }};
  }
  std::string refusal(const Settings& settings = {}) const {
    return complaint([&] { start(settings); });
  }

  Key authority_key() const { return read_stored_key(local / "ca-key.pem", vault.box()); }
  // Returns the certificate.
  std::string store_server(Period period) const {
    const Key key = generate_key();
    const CertifiedKey signer{read_chain(local / "ca.pem"), authority_key()};
    const std::string leaf = to_pem({issue_server(signer, key, server_names("", {}), period)});
    save(local / "server.pem", sealed_block(key, vault.box()) + leaf);
    return leaf;
  }

  CapturedLog log;
  ScratchFolder scratch;
  fs::path local = scratch.path() / "tls";
  fs::path own = scratch.path() / "own";
  OwnCa ca;
  ScratchFolder state;
  secrets::Vault vault = open_vault(scratch.path(), state.path());
  bool has_jumped = false;
};

Chain chain_of(const Certificates& certificates) {
  return parse_chain(certificates.identity()->certificate_chain);
}

bool passes_strictly(const Certificate& leaf, const Certificate& root, int purpose) {
  const auto store = owned(X509_STORE_new(), X509_STORE_free);
  X509_STORE_add_cert(store.get(), root.get());
  X509_STORE_set_flags(store.get(), X509_V_FLAG_X509_STRICT | X509_V_FLAG_CHECK_SS_SIGNATURE);
  X509_STORE_set_purpose(store.get(), purpose);
  const auto context = owned(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  X509_STORE_CTX_init(context.get(), store.get(), leaf.get(), nullptr);
  return X509_verify_cert(context.get()) == 1;
}

template <class... Parameters>
Key key_of(const char* kind, Parameters... parameters) {
  return owned(EVP_PKEY_Q_keygen(nullptr, nullptr, kind, parameters...), EVP_PKEY_free);
}

TEST_CASE_METHOD(Folders, "each generated certificate passes strict checks in its own role alone") {
  const Certificates certificates = start();
  const Certificate root = read_chain(local / "ca.pem").front();
  const Certificate server = chain_of(certificates).front();
  const ClientCertificate issued =
      certificates.certify("localhost", generate_key_pair().public_key);
  const Certificate client = parse_chain(issued.pem).front();

  CHECK(passes_strictly(server, root, X509_PURPOSE_SSL_SERVER));
  CHECK(passes_strictly(client, root, X509_PURPOSE_SSL_CLIENT));
  CHECK_FALSE(passes_strictly(server, root, X509_PURPOSE_SSL_CLIENT));
  CHECK_FALSE(passes_strictly(client, root, X509_PURPOSE_SSL_SERVER));
  CHECK(start_of(server) < now() - 60);
  CHECK(parse_client_certificate("text before\n" + issued.pem + to_pem({root}))
            .value_or(ClientCertificate{})
            .fingerprint == issued.fingerprint);
  CHECK_FALSE(parse_client_certificate(""));
  CHECK(certificates.check_client(issued.pem).public_key_digest == issued.public_key_digest);
  CHECK_HAS(complaint([&] { certificates.check_client(to_pem({server})); }), "purpose");
}

TEST_CASE_METHOD(Folders,
                 "the server's certificate is kept until its names change or it nears its end") {
  const std::string first = start().identity()->certificate_chain;
  const std::string root = text_of(local / "ca.pem");
  CHECK(start({}, "0.0.0.0").identity()->certificate_chain == first);

  Settings settings;
  settings.names = {"Keys.Example.", "[2001:DB8:0::1]"};
  const Names names = names_in(chain_of(start(settings, "192.0.2.1")).front());
  for (const char* name :
       {"localhost", "127.0.0.1", "::1", "192.0.2.1", "keys.example", "2001:db8::1"})
    CHECK(names.contains(name));
  CHECK(names_in(chain_of(start({}, "")).front()) == names);

  store_server({now() - day, now() - 1});
  CHECK(start().expire_time() > now() + 300 * day);

  store_server({now() - day, now() + 90 * day + 1});
  Certificates running = start();
  CHECK(eventually([&] {
    running.refresh();
    return running.expire_time() > now() + 300 * day;
  }));
  CHECK(text_of(local / "ca.pem") == root);
}

TEST_CASE_METHOD(Folders, "on a clock that has jumped, nothing is stored and nobody is certified") {
  start();
  const std::string ending = store_server({now() - day, now() + day});
  const std::string stored = text_of(local / "server.pem");
  has_jumped = true;
  Certificates running = start();
  running.refresh();
  CHECK(running.identity()->certificate_chain == ending);
  CHECK(text_of(local / "server.pem") == stored);
  CHECK_HAS(complaint([&] { running.certify("a", generate_key_pair().public_key); }),
            "trust-clock");

  has_jumped = false;
  running.refresh();
  CHECK(running.expire_time() > now() + 300 * day);
  CHECK(text_of(local / "server.pem") != stored);
}

TEST_CASE_METHOD(Folders, "a certificate that is out of date by such a clock gets a stand-in") {
  start();
  const std::int64_t from = GENERATE(-500, 400);
  store_server({now() + from * day, now() + (from + 365) * day});
  const std::string stored = text_of(local / "server.pem");
  has_jumped = true;
  const Certificates running = start();
  CHECK_FALSE(chain_fault(chain_of(running), read_chain(local / "ca.pem"), Role::server));
  CHECK(start_of(chain_of(running).front()) <= day);
  CHECK(text_of(local / "server.pem") == stored);
}

TEST_CASE_METHOD(Folders, "a root that is out of date is made again, and its callers stay good") {
  const std::string caller = start().certify("a", generate_key_pair().public_key).pem;
  const Period period = GENERATE(Period{0, 1}, Period{now() + 400 * day, now() + 9000 * day});
  save(local / "ca.pem", to_pem({issue_root(authority_key(), period)}));
  const Certificates running = start();
  CHECK(running.trust("localhost").ca == text_of(local / "ca.pem"));
  CHECK_FALSE(chain_fault(chain_of(running), read_chain(local / "ca.pem"), Role::server));
  CHECK(running.check_client(caller).pem == caller);
}

TEST_CASE_METHOD(Folders, "the CA opens by either box, and then no longer by an earlier key") {
  const auto spare = secrets::WrappingKey::random("the test");
  const std::string root = start().trust("localhost").ca;
  vault.set_spare([&] { return secrets::WrappingKey(spare); });
  mend_seals(local, vault);
  for (const char* name : {"ca-key.pem", "server.pem"})
    CHECK(count_of("PRIVATE KEY", text_of(local / name)) == 0);

  const secrets::Box earlier(present(vault.usual()));
  vault.use(vault.make_key(scratch.path()));
  CHECK(opens_authority(local, earlier));
  mend_seals(local, vault);
  CHECK_FALSE(opens_authority(local, earlier));
  CHECK_FALSE(fs::exists(local / "server.pem"));
  vault.set_spare({});
  CHECK(start().trust("localhost").ca == root);

  vault.use(vault.make_key(scratch.path()));
  CHECK_HAS(refusal(), "sealed under another wrapping key");
}

TEST_CASE_METHOD(Folders, "a first start that stops at any step is finished by the next") {
  const std::vector<std::string> steps{"ca-is-new", "ca-key.pem", "ca.pem", "server.pem"};
  const std::size_t done = GENERATE(0, 1, 2, 3, 4);
  start();
  for (std::size_t i = done; i < steps.size(); ++i) fs::remove(local / steps[i]);

  const Certificates certificates = start();
  CHECK(certificates.authority_is_new());
  CHECK_FALSE(chain_fault(chain_of(certificates), read_chain(local / "ca.pem"), Role::server));
  certificates.mark_authority_in_use();
  CHECK_FALSE(start().authority_is_new());
}

TEST_CASE_METHOD(Folders, "a CA is never replaced for want of one of its files") {
  start().mark_authority_in_use();
  const Chain root = read_chain(local / "ca.pem");
  fs::remove(local / "ca.pem");
  CHECK_FALSE(chain_fault(chain_of(start({}, "192.0.2.1")), root, Role::server));
  CHECK_FALSE(start().authority_is_new());

  fs::permissions(local / "ca-key.pem", fs::perms::group_read, fs::perm_options::add);
  CHECK_HAS(refusal(), "chmod 600");
  save(local / "ca-key.pem", view(generate_key_pair().private_key));
  CHECK_HAS(refusal(), "is not the key of ca.pem");
  fs::remove(local / "ca-key.pem");
  CHECK_HAS(refusal(), "ca-key.pem\": No such file");
}

TEST_CASE_METHOD(Folders, "weak keys and strangers' certificates are refused") {
  Settings settings;
  settings.client_ca = save(scratch.path() / "callers.pem", ca.pem());
  Certificates certificates = start(settings);
  const auto certify = [&](const std::string& pem) {
    return complaint([&] { certificates.certify("a", pem); });
  };
  for (const Key& key :
       {key_of("EC", "P-384"), key_of("ED25519"), key_of("RSA", std::size_t{2048})})
    CHECK(certificates.check_client(certificates.certify("a", public_pem(key)).pem)
              .public_key_digest == digest_of(key));
  for (const Key& key : {key_of("EC", "P-192"), key_of("EC", "secp256k1"), key_of("X25519"),
                         key_of("RSA", std::size_t{1024})})
    CHECK_HAS(certify(public_pem(key)), "is weak");
  CHECK_HAS(certify(""), "no PEM");
  CHECK_HAS(certify(std::string(20'000, 'A')), "16 KiB");
  CHECK_HAS(certify(std::string(view(generate_key_pair().private_key))), "private key");

  const auto check = [&](const OwnCa& issuer, Period period = next_days(1)) {
    return certificates.check_client(
        to_pem({issue_client(issuer.signer, generate_key(), "a", period)}));
  };
  const OwnCa other;
  CHECK(check(ca).expire_time > now());
  CHECK_HAS(complaint([&] { check(ca, {0, 1}); }), "expired at 1970-01-01");
  CHECK_HAS(complaint([&] { check(other); }), "tls.client_ca");
  save(settings.client_ca, other.pem());
  certificates.refresh();
  CHECK(check(other).expire_time > now());
  CHECK_HAS(complaint([&] { check(ca); }), "tls.client_ca");
}

TEST_CASE_METHOD(Folders, "an operator's files are taken as people save them, or refused by name") {
  const Settings settings = ca.issue(own, {"*.keys.example"});
  const std::string chain = text_of(settings.certificate);
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : chain) windows += c == '\n' ? "\r\n" : std::string(1, c);
  save(settings.certificate, windows);
  fs::permissions(settings.private_key, fs::perms::group_read, fs::perm_options::add);
  CHECK(start(settings).identity()->certificate_chain == chain);
  CHECK(start(settings).trust("127.0.0.1").ca == ca.pem());
  CHECK(start(settings).trust("127.0.0.1").server_name == "pairgate.keys.example");

  const auto with = [&](const fs::path& file, std::string_view content) {
    ca.issue(own, {"keys.example"});
    save(file, content);
    return refusal(settings);
  };
  CHECK_HAS(with(settings.certificate, chain), "key.pem\" is not the key of");
  CHECK_HAS(with(settings.certificate, chain + ca.pem().substr(0, 200)), "damaged");
  CHECK_HAS(with(settings.certificate, std::string("\xFF\xFE-\0", 4)), "UTF-16");
  CHECK_HAS(with(settings.private_key, ""), "no PEM private key");
  CHECK_HAS(with(settings.ca, OwnCa().pem()), "would be refused by clients");
  CHECK_HAS(with(settings.ca, chain), "holds no root");

  const auto key_file = owned(BIO_new_file(settings.private_key.c_str(), "w"), BIO_free);
  std::string password = "password";
  PEM_write_bio_PrivateKey(key_file.get(), generate_key().get(), EVP_aes_256_cbc(), nullptr, 0,
                           nullptr, password.data());
  REQUIRE(BIO_flush(key_file.get()) == 1);
  CHECK_HAS(refusal(settings), "is encrypted");

  CHECK_HAS(refusal(ca.issue(own, {"a"}, {0, 1})), "chain.pem\" expired");
  CHECK_HAS(refusal(ca.issue(own, {"a"}, {now() + day, now() + 2 * day})), "not valid until");
  ca.issue(own, {"a"});
  fs::permissions(settings.private_key, fs::perms::others_read, fs::perm_options::add);
  CHECK_HAS(refusal(settings), "chmod o=");
}

TEST_CASE_METHOD(Folders, "replacements are taken up once they are whole") {
  const Settings first = ca.issue(scratch.path() / "first", {"first"});
  const Settings second = ca.issue(scratch.path() / "second", {"second"});
  fs::create_directory_symlink("first", own);
  Certificates certificates = start({own / "chain.pem", own / "key.pem", own / "ca.pem", {}, {}});
  const auto refreshed = [&] {
    certificates.refresh();
    return certificates.identity();
  };
  const auto original = certificates.identity();
  CHECK(refreshed() == original);

  fs::remove(own);
  fs::create_directory_symlink("second", own);
  const auto swapped = refreshed();
  CHECK(swapped->certificate_chain == text_of(second.certificate));

  fs::copy_file(first.certificate, second.certificate, fs::copy_options::overwrite_existing);
  save(second.ca, ca.pem());
  for (int i = 0; i < 3; ++i) CHECK(refreshed() == swapped);
  CHECK(count_of("is not the key of", log.text()) == 1);
  fs::copy_file(first.private_key, second.private_key, fs::copy_options::overwrite_existing);
  CHECK(refreshed()->private_key == original->private_key);

  ca.issue(own, {"ending"}, {now() - 100 * day, now() + 2 * day});
  for (int i = 0; i < 3; ++i) certificates.refresh();
  CHECK(count_of("ends soon", log.text()) == 1);
}

}  // namespace
}  // namespace pairgate::test

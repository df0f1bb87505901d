#include "admin/admin_profile.hpp"
#include "daemon/settings.hpp"

#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "support/present.hpp"
#include "tls/pem.hpp"
#include "tls/sealed_key.hpp"
#include "wire/profile.hpp"

namespace pairgate::test {
namespace {

using callers::Caller;

struct MemoryStore : callers::CallerStore {
  std::vector<Caller> load_callers() override { return stored; }
  void put_caller(const Caller& caller) override {
    if (failing) throw std::runtime_error("the store failed");
    delete_caller(caller.name);
    stored.push_back(caller);
  }
  void delete_caller(const std::string& name) override {
    std::erase_if(stored, [&](const Caller& caller) { return caller.name == name; });
  }

  std::vector<Caller> stored;
  bool failing = false;
};

struct Starts {
  Starts() { settings.data = data.path(); }

  void start(const wire::Address& bound = {"127.0.0.1", 1}) {
    registry.load();
    admin::ensure_admin_profile(vault, bound,
                                {data.path() / "tls", settings.tls, bound.host, vault}, registry);
  }
  // As the command does when it is given only the data folder.
  void reset() {
    admin::reset_admin_profile(vault, {data.path() / "tls", {}, "", vault}, registry);
  }

  wire::Profile profile() const { return wire::read_profile(file); }
  bool accepts(const wire::Profile& shown) const {
    const auto digest = tls::parse_client_certificate(shown.certificate)
                            .value_or(tls::ClientCertificate{})
                            .fingerprint;
    return registry.identify(callers::Credential::Kind::certificate, digest) != nullptr;
  }

  CapturedLog log;
  ScratchFolder data;
  fs::path file = data.path() / "admin.toml";
  ScratchFolder state;
  secrets::Vault vault = open_vault(data.path(), state.path());
  service::Settings settings;
  MemoryStore store;
  callers::Registry registry{store, {"callers.manage"}};
};

TEST_CASE_METHOD(Starts,
                 "a restart keeps the credential, and follows the address and certificate") {
  start();
  const wire::Profile first = profile();
  CHECK(first.ca == text_of(data.path() / "tls/ca.pem"));
  CHECK(first.server_name.empty());
  start({"[::]", 2});
  CHECK(profile().server == "127.0.0.1:2");

  const OwnCa ca;
  settings.tls = ca.issue(data.path() / "own", {"keys.example"});
  start();
  CHECK(profile().ca == ca.pem());
  CHECK(profile().server_name == "keys.example");
  CHECK(profile().private_key == first.private_key);
  CHECK(accepts(profile()));

  fs::remove(file);
  reset();
  CHECK(profile().server == "127.0.0.1:1");
  CHECK(profile().ca == ca.pem());
  CHECK(accepts(profile()));
  CHECK_FALSE(accepts(first));
}

TEST_CASE_METHOD(Starts, "a first start that fails at any step locks nobody out") {
  if (GENERATE(false, true)) store.stored.push_back({"made-without-tls"});
  store.failing = GENERATE(false, true);
  if (!store.failing) fs::create_directory(file);
  CHECK_THROWS(start());

  if (!store.failing) fs::remove(file);
  store.failing = false;
  start();
  CHECK(accepts(profile()));
}

TEST_CASE_METHOD(Starts, "a certificate that was dated wrongly is replaced, unless it is revoked") {
  start();
  const std::int64_t from = GENERATE(-4000, 400);
  const fs::path folder = data.path() / "tls";
  const tls::CertifiedKey signer{tls::read_chain(folder / "ca.pem"),
                                 tls::read_stored_key(folder / "ca-key.pem", vault.box())};
  const std::string dated = tls::to_pem(
      {tls::issue_client(signer, tls::parse_private_key(profile().private_key), "admin",
                         {tls::now() + from * tls::day, tls::now() + (from + 1825) * tls::day})});
  save(wire::credential_files_in(file).certificate, dated);
  start();
  CHECK(profile().certificate == dated);

  store.stored.at(0).credentials.at(0).digest =
      present(tls::parse_client_certificate(dated)).fingerprint;
  start();
  CHECK(admin::is_in_date(present(admin::own_certificate(vault))));
  CHECK(accepts(profile()));
}

TEST_CASE_METHOD(Starts, "a lost database, or a lost CA, gets a new administrator") {
  start();
  const wire::Profile first = profile();
  if (GENERATE(false, true))
    store.stored.clear();
  else
    fs::remove_all(data.path() / "tls");
  start();
  CHECK(accepts(profile()));
  CHECK_FALSE(accepts(first));
}

TEST_CASE_METHOD(Starts,
                 "a restart brings back neither a moved profile nor a revoked administrator") {
  start();
  const wire::Profile first = profile();
  SECTION("moved") {
    fs::remove(file);
    start();
    CHECK_FALSE(fs::exists(file));
    CHECK(accepts(first));
  }
  SECTION("revoked") {
    store.stored = {{"successor"}};
    start();
    CHECK(store.stored.size() == 1);
    CHECK_FALSE(accepts(profile()));
    CHECK_HAS(log.text(), "is revoked or has ended");
  }
}

TEST_CASE_METHOD(Starts,
                 "trouble with the profile is a warning, and a failed reset loses nothing") {
  start();
  store.failing = true;
  CHECK_THROWS(reset());
  CHECK(accepts(profile()));

  CHECK(count_of("warning", log.text()) == 0);
  store.stored.at(0).credentials.at(0).expire_time = tls::now() + tls::day;
  start();
  CHECK_HAS(log.text(), "admin.toml ends soon");

  save(file, "not TOML");
  start();
  CHECK_HAS(log.text(), "cannot bring a profile up to date");
  CHECK(text_of(file) == "not TOML");
}

}  // namespace
}  // namespace pairgate::test

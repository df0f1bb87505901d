#include "keys/renewal.hpp"

#include "base/hex.hpp"
#include "openssl/sha256.hpp"
#include "restoring.hpp"
#include "rsa/derive.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

struct Renewing : Archived {
  static constexpr std::chrono::sys_seconds dawn{2'000'000'000s};

  void create(const std::string& name, days window, Suite suite = Suite::g1_basic) const {
    ring->create({name, KeyPurpose::token, suite}, "", {{.window = window}, dawn});
  }

  Bytes secret_of(const std::string& name, std::uint32_t version) const {
    Bytes copy;
    ring->use(name, version, KeyPurpose::token,
              [&](ByteView secret) { copy.assign(secret.begin(), secret.end()); });
    return copy;
  }

  keys::ListRecords list() const { return store->load_keys().list; }

  void lose_and_restore() {
    lose();
    restore();
  }
};

TEST_CASE_METHOD(Renewing, "a backup holds the renewals that come after it") {
  create("t", days(2), GENERATE(Suite::g1_basic, Suite::rsa));
  back_up();
  CHECK(ring->renew("t", dawn + days(1) + 7s) == 2);
  const Bytes secret = secret_of("t", 2);
  CHECK(secret != secret_of("t", 1));
  const keys::ListRecords newest = list();
  lose_and_restore();
  SECTION("when the list is taken back") { CHECK(ring->take_back(newest) == 1); }
  SECTION("when it renews again") { ring->renew("t", dawn + days(1) + 5h); }
  reopen();
  CHECK(secret_of("t", 2) == secret);
  CHECK(list().entries == newest.entries);
}

TEST_CASE_METHOD(Renewing, "renewals whose windows have begun are made again, in their order") {
  create("slow", days(4));
  create("fast", days(2));
  back_up();
  for (const auto& [name, day] : {std::pair("fast", 1), {"slow", 2}, {"fast", 3}, {"fast", 5}})
    ring->renew(name, dawn + days(day) + 1s);
  const keys::ListRecords newest = list();
  const Bytes secret = secret_of("fast", 4);
  CHECK(ring->renew_missed(store->standings(), dawn + days(9)) == 0);
  lose_and_restore();
  ring->note_standings(store->standings(), dawn + days(5) + 9h);
  CHECK(ring->renew_missed(store->standings(), dawn + days(9)) == 4);
  CHECK(list().entries == newest.entries);
  CHECK(secret_of("fast", 4) == secret);
  CHECK(store->standings().at(5) == keys::Standing::suspended);
}

TEST_CASE_METHOD(Renewing, "a rotation by hand is beyond an older backup, as is all after it") {
  create("t", days(2));
  back_up();
  ring->rotate("t", "", {{}, dawn});
  ring->renew("t", dawn + days(3));
  const Bytes secret = secret_of("t", 3);
  const keys::ListRecords newest = list();
  back_up("newer");
  ring->renew("t", dawn + days(5));
  const Bytes fourth = secret_of("t", 4);
  lose_and_restore();
  ring->take_back(newest);
  CHECK((state_of("t", 2) == KeyState::lost && state_of("t", 3) == KeyState::lost));

  CHECK(restore(saved("newer")).merged.keys.changes.mended == 2);
  CHECK(secret_of("t", 3) == secret);
  ring->renew("t", dawn + days(5));
  CHECK(secret_of("t", 4) == fourth);
}

TEST_CASE_METHOD(Renewing, "no seed that gives a destroyed version is left, even after a restore") {
  create("t", days(2));
  back_up();
  const Bytes sealed = store->load_keys().keys.at(1).seed.value_or(keys::VersionRecord()).sealed;
  std::filesystem::copy_file(saved("backup"), database.string() + ".replaced-1");
  ring->renew("t", dawn + days(1));
  const Bytes second = secret_of("t", 2);
  destroy("t", 2);
  store->suspend();
  restore();
  CHECK(state_of("t", 2) == KeyState::destroyed);
  ring->renew("t", dawn + days(3));
  CHECK(secret_of("t", 3) != second);
  close();
  CHECK_FALSE(contains(all_bytes(scratch.path()), std::string(sealed.begin(), sealed.end())));
}

TEST_CASE_METHOD(Renewing, "a key from before seeds gets one, and keeps it through a rewrap") {
  create("t", days(2));
  close();
  edit("DELETE FROM versions WHERE version = 0; DELETE FROM secrets WHERE version = 0");
  reopen();
  ring->save_seeds();
  back_up();
  ring->renew("t", dawn + days(1));
  const Bytes secret = secret_of("t", 2);
  lose();
  restore(saved("backup"), wrapping_key('2'));
  ring->renew("t", dawn + days(1));
  CHECK(secret_of("t", 2) == secret);
}

TEST_CASE_METHOD(Renewing, "a damaged seed is mended by a restore, and never stops a renewal") {
  create("t", days(2));
  back_up();
  edit("UPDATE secrets SET sealed = zeroblob(60) WHERE version = 0");
  refresh();
  const bool mends = GENERATE(true, false);
  if (mends) restore();
  CHECK(ring->renew("t", dawn + days(1)) == 2);
  const Bytes secret = secret_of("t", 2);
  lose_and_restore();
  ring->renew("t", dawn + days(1));
  CHECK((secret_of("t", 2) == secret) == mends);
}

// Backups that are already written depend on these. They were also computed in plain Python.
TEST_CASE("a seed gives the same keys in every release") {
  const Bytes seed(32, 7);
  const auto digest = [](ByteView bytes) { return to_hex(openssl::Sha256().add(bytes).finish()); };
  const keys::KeyPair pair = keys::derive_renewal(Suite::g1_basic, seed);
  CHECK(digest(pair.secret) == "45302631eefca7ee7280e12d7ce2c2cb6dac70e71115aebff8a214a648b78d75");
  CHECK(digest(pair.seed) == "db0cc04517a37c5077f27a6c591072f925af2533a12b7adfbd02a5859efb1bfa");

  const rsa::KeyPair derived = rsa::derive(seed);
  CHECK(digest(derived.secret) ==
        "fbc983e4c6aa0e27e4927c9d41c3e57c8fa394111195972015ac51a565dd5386");
  const unsigned char* next = derived.secret.data();
  const rsa::Key key(d2i_PrivateKey(EVP_PKEY_RSA, nullptr, &next, std::ssize(derived.secret)));
  const rsa::KeyContext context(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr));
  CHECK(EVP_PKEY_pairwise_check(context.get()) == 1);
  CHECK(rsa::PublicKey(derived.public_key).size() == rsa::generated_bits / 8);
}

}  // namespace
}  // namespace pairgate::test

#include "reader/plate_keys.hpp"

#include "base/hex.hpp"
#include "server_process/child_process.hpp"
#include "support/catch.hpp"

namespace pairgate::toll::reader {
namespace {

TEST_CASE("a plate is sealed as the stored format says") {
  const test::ScratchFolder folder;
  write_private(folder.path() / "9-00.key", std::string(32, 'k'), Existing::refuse);
  // From Python's cryptography package: the salt, the padded plate, and the tag.
  const Bytes sealed = from_hex(
      "000102030405060708090a0b0c0d0e0f1979f3a496e17c265e474ab70b7349fc"
      "38204310da4efff3daeb706663769ad71d6bc5ca2fb8d4c6afa2654cfe4daadf");
  CHECK(PlateKeys(folder.path()).open({"9-00.key", sealed}) == "B-AB 123");
}

TEST_CASE("a plate opens only while it is whole and its key lives") {
  const test::ScratchFolder folder;
  PlateKeys keys(folder.path() / "keys");
  const PlateKeys::Sealed sealed = keys.seal("B-AB 123", 5, 9);
  CHECK(keys.open(sealed) == "B-AB 123");
  for (std::size_t i = 0; i < sealed.bytes.size(); ++i) {
    PlateKeys::Sealed damaged = sealed;
    damaged.bytes[i] ^= 1;
    CHECK_FALSE(keys.open(damaged));
    damaged.bytes.resize(i);
    CHECK_FALSE(keys.open(damaged));
  }
  keys.destroy(sealed.key);
  CHECK_FALSE(keys.open(sealed));
}

TEST_CASE("a reader erases others' expired keys, but only those that go by its own clock") {
  const test::ScratchFolder folder;
  const auto plate_under = [&](const char* clock, Seconds expiry) {
    return PlateKeys(folder.path(), clock).seal("B1", expiry, expiry);
  };
  const std::array sealed{plate_under("", 9), plate_under("", 10), plate_under("a", 9),
                          plate_under("b", 9)};
  const auto opened_after = [&](const char* clock) {
    PlateKeys(folder.path(), clock).sweep(9);
    std::string opened;
    for (const auto& each : sealed) opened += PlateKeys(folder.path()).open(each) ? 'y' : 'n';
    return opened;
  };
  CHECK(opened_after("a") == "yyny");
  CHECK(opened_after("") == "nyny");
}

TEST_CASE("with nowhere to save a key, a plate still opens, and that is said once") {
  const test::ScratchFolder folder;
  write_private(folder.path() / "file", "", Existing::refuse);
  int notes = 0;
  PlateKeys keys(folder.path() / "file/keys", "", [&](const std::string& /*text*/) { ++notes; });
  for (const Seconds expiry : {5, 9}) CHECK(keys.open(keys.seal("B1", expiry, expiry)) == "B1");
  CHECK(notes == 1);
}

}  // namespace
}  // namespace pairgate::toll::reader

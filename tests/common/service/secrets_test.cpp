#include <fcntl.h>
#include <unistd.h>

#include "base/file_descriptor.hpp"
#include "base/hex.hpp"
#include "secrets/box.hpp"
#include "secrets/places.hpp"
#include "secrets/vault.hpp"
#include "service_support/support.hpp"
#include "support/catch.hpp"
#include "support/present.hpp"

namespace pairgate::test {
namespace {

using secrets::Box;
using secrets::Vault;
using secrets::WrappingKey;

TEST_CASE("a box opens what Python's cryptography package sealed") {
  const bool is_passphrase = GENERATE(false, true);
  const Box box(is_passphrase ? WrappingKey::from_passphrase("words", "the test")
                              : WrappingKey::from_hex(std::string(64, '1'), "the test"));
  const Bytes sealed = from_hex(is_passphrase ? "01070707070707070707070707070707070001020304050607"
                                                "08090a0b70cb9f487ab5f33d8e82cebcfea961e84eca1a"
                                              : "01070707070707070707070707070707070001020304050607"
                                                "08090a0b9b0f8adeb820d04995fe6b59425cefeccf1794");
  CHECK(to_hex(present(box.open(sealed, "label"))) == "c0ffee");
}

TEST_CASE("a sealed value opens only whole, and under its own key and label") {
  const WrappingKey key = WrappingKey::random("the test");
  const Bytes sealed = Box(key, {1}).seal(from_hex("c0ffee"), "label");
  const Box box(key, {2});
  CHECK(to_hex(present(box.open(sealed, "label"))) == "c0ffee");
  CHECK_FALSE(box.open(sealed, "other"));
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    Bytes changed = sealed;
    changed[i] ^= 1;
    CHECK_FALSE(box.open(changed, "label"));
    CHECK_FALSE(box.open(ByteView(sealed).first(i), "label"));
  }

  const auto other = [] { return WrappingKey::random("the test"); };
  CHECK_FALSE(Box(other).open(sealed, "label"));
  const Box later(other, &box);
  CHECK(later.open(sealed, "label"));
  CHECK_FALSE(later.is_own(sealed, "label"));
  CHECK_FALSE(box.open(later.seal({}, "label"), "label"));
}

TEST_CASE("a secret's old bytes are overwritten, unless they have another name") {
  const ScratchFolder folder;
  const fs::path file = save(folder.path() / "file", "secret");
  const FileDescriptor old(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  secrets::replace_and_overwrite(file, "second");
  std::string left(6, 'x');
  CHECK(read(old.number(), left.data(), left.size()) == 6);
  CHECK(left == std::string(6, '\0'));

  fs::create_hard_link(file, folder.path() / "snapshot");
  secrets::remove_and_overwrite(file);
  CHECK(text_of(folder.path() / "snapshot") == "second");
}

TEST_CASE("a folder finds its key after a move of either folder, or says where it was") {
  const ScratchFolder root;
  const fs::path data = root.path() / "da\"ta\\ \xc3\xa9";
  const fs::path state = root.path() / "st\"ate\\ \xc3\xa9";
  fs::create_directory(data);
  const WrappingKey key = present(open_vault(data, state).usual());
  CHECK(mode_of(key.file()) == 0600);
  CHECK(mode_of(state) == 0700);

  fs::rename(state, root.path() / "moved");
  CHECK(present(Vault(data, root.path() / "moved").usual()).is_same_as(key));
  const Vault bereft(data, root.path() / "new");
  CHECK_FALSE(bereft.find([](const WrappingKey&) { return true; }));
  CHECK_HAS(bereft.missing("it"), "It was in " + key.source());
  CHECK_HAS(bereft.missing("it"), (root.path() / "new/keys" / key.file().filename()).string());
}

TEST_CASE(
    "a copy of a folder cannot replace the original's secrets, but a moved one keeps its own") {
  const ScratchFolder root;
  const fs::path state = root.path() / "state";
  fs::create_directory(root.path() / "a");
  const fs::path own = open_vault(root.path() / "a", state).claim_own_folder();
  fs::copy(root.path() / "a", root.path() / "copy");
  CHECK(Vault(root.path() / "copy", state).own_folder() == own);
  CHECK(Vault(root.path() / "copy", state).claim_own_folder() != own);
  fs::rename(root.path() / "a", root.path() / "moved");
  CHECK(Vault(root.path() / "moved", state).claim_own_folder() == own);
}

}  // namespace
}  // namespace pairgate::test

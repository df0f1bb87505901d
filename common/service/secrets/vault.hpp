#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "secrets/box.hpp"
#include "secrets/wrapping_key.hpp"

namespace pairgate::secrets {

// What a server keeps outside its data folder. In the state folder, keys/ has the wrapping keys
// that servers have made, and servers/ID/ each one's other secrets. The data folder's vault.toml
// has that ID, and says where the key was. It holds no secret.
//
// For one thread, but for the boxes. What the operator can mend throws std::invalid_argument.
class Vault {
 public:
  using Opens = std::function<bool(const WrappingKey&)>;

  // Writes nothing, and reads no key.
  Vault(const std::filesystem::path& data, const std::filesystem::path& state,
        WrappingFiles given = {});

  const std::filesystem::path& data() const { return data_; }
  // Whether this release has kept a secret for the folder before.
  bool has_record() const { return has_record_; }

  // By a setting or a variable. The first call is as take_given_key().
  const std::optional<WrappingKey>& given();
  // From the file that the server was last given, if that is still there.
  std::optional<WrappingKey> last_given() const;
  // The one that the folder has used, if that is in the state folder or the data folder.
  std::optional<WrappingKey> usual() const;
  // Any in those two that fits. `id` is that of the one that is likely to, if it is known.
  std::optional<WrappingKey> find(const Opens& opens, ByteView id = {}) const;
  // For when none does. It says which file is wanted, and where that was.
  std::string missing(const std::string& sealed, ByteView id = {}) const;

  // Throws if a key there would be in a copy of the data folder, or would not last as long as what
  // is in `beside`.
  void require_fit_for_key(const std::filesystem::path& place,
                           const std::filesystem::path& beside) const;
  // Puts a key into the state folder, which must be fit for it, and returns it as read from there.
  // With no `id` it gets a new one.
  WrappingKey keep(const WrappingKey& key, const std::filesystem::path& beside,
                   ByteView id = {}) const;
  WrappingKey make_key(const std::filesystem::path& beside) const;
  // Takes wrapping.key out of the data folder, if it is there. Returns it as it is now kept.
  std::optional<WrappingKey> move_key_out(const std::filesystem::path& beside, ByteView id = {});

  // Makes it the key of box(), and records where it is.
  void use(const WrappingKey& key);
  // The same, with no record. Until either is called, box() opens nothing.
  void open_with(const WrappingKey& key);
  // Whether use() was given another key than the folder had.
  bool has_new_key() const { return has_new_key_; }
  const Box& box() const { return *box_; }
  // A second way into the CA's key, by a secret that outlasts a change of the wrapping key.
  void set_spare(std::function<WrappingKey()> fetch);
  const Box* spare() const { return spare_.get(); }

  // It need not exist.
  std::filesystem::path own_folder() const;
  // Makes it, for a secret to be written there. A copy of a folder that is still in its own place
  // gets another, so that it cannot replace the original's secrets.
  std::filesystem::path claim_own_folder();

  // Sentences for the operator.
  std::string what_else_to_keep() const;

 private:
  struct Record {
    std::string id;
    std::string data;  // the folder that last wrote in servers/ID
    std::string key_kind;
    std::string key_place;

    friend bool operator==(const Record&, const Record&) = default;
  };

  void read_record();
  void store(const Record& record);
  WrappingKey key_in(const std::filesystem::path& file) const;
  std::filesystem::path key_file(ByteView id) const;
  std::filesystem::path recorded_key_file() const;

  std::filesystem::path data_;
  std::filesystem::path state_;
  WrappingFiles files_;
  Record record_;
  bool has_record_ = false;
  bool has_new_key_ = false;
  bool has_taken_given_ = false;
  std::optional<WrappingKey> given_;
  std::unique_ptr<Box> box_ = std::make_unique<Box>(WrappingKey::random("no key"));
  std::unique_ptr<Box> spare_;
};

}  // namespace pairgate::secrets

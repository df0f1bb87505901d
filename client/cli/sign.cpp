// `pairgate sign`.
#include <array>
#include <utility>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row_run.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/output/json.hpp"

namespace pairgate::cli {
namespace {

enum SignColumn : std::size_t { message_column, sign_id_column };

constexpr auto sign_fields = std::to_array<Field>({
    {"message", "msg", "message"},
    {.name = "id", .short_name = "", .needed_as = "", .marks_row = true},
});

// More than a request needs for the key's name and version, and to frame one message.
constexpr std::size_t request_overhead = 256;

JsonObject& add_signature(JsonObject& object, std::uint32_t version, ByteView message,
                          ByteView signature) {
  return object.add("key_version", version)
      .add("message", to_hex(message))
      .add("signature", to_hex(signature));
}

// All the file's messages are signed by one version of the key.
class SignRun final : public RowRun {
 public:
  SignRun(const Client& client, const SignOptions& options, bool json)
      : RowRun(options.file, sign_fields, {"sign", "signed"}),
        client_(client),
        name_(options.name),
        version_(options.version),
        json_(json),
        max_message_bytes_(client.server_info().limits.max_request_bytes - request_overhead) {}

 private:
  std::size_t take(const Record& record, Row& row) override {
    RowDecoder decoder(sign_fields, record, sign_id_column, row);
    decoder.need(message_column, message_column);
    Bytes message = decoder.bytes(message_column);
    if (message.size() > max_message_bytes_) {
      decoder.fail("too_large", "the message is longer than the server's limit of " +
                                    with_commas(max_message_bytes_) + " bytes");
    }
    return row.reason.empty() ? messages_.emplace_back(std::move(message)).size() : 0;
  }

  std::string finish(std::span<Row> rows, std::uint64_t index) override {
    SignedBatch result{{}, version_};
    if (!messages_.empty()) result = client_.sign_batch(name_, messages_, version_);
    version_ = result.key_version;
    std::string lines;
    std::size_t next = 0;
    for (const Row& row : rows) {
      JsonObject object;
      object.add("index", index++).add_unless_empty("id", row.id).add("key_name", name_);
      if (row.reason.empty()) {
        const Bytes& signature = result.signatures[next];
        lines += json_ ? add_signature(object, version_, messages_[next], signature).line()
                       : to_hex(signature) + '\n';
        ++next;
      } else {
        object.add("reason", row.reason).add("line", row.line).add("detail", row.detail);
        lines += json_ ? object.line() : "\n";
      }
    }
    messages_.clear();
    return lines;
  }

  const Client& client_;
  std::string name_;
  std::uint32_t version_;
  bool json_;
  std::size_t max_message_bytes_;
  std::vector<Bytes> messages_;  // one for each row that has no reason
};

ExitStatus sign_file(const GlobalOptions& global, const SignOptions& options) {
  const Client client(global.client);
  return SignRun(client, options, global.json).run();
}

}  // namespace

ExitStatus sign(const GlobalOptions& global, const SignOptions& options) {
  if (!options.file.empty())
    return naming_file(options.file, [&] { return sign_file(global, options); });
  if (!options.message)
    throw std::invalid_argument("give --message or --messages; see pairgate sign --help");

  Bytes message;
  if (const std::string fault = read_hex_field(*options.message, message); !fault.empty())
    throw std::invalid_argument("--message " + fault);
  const auto [signature, version] =
      Client(global.client).sign(options.name, message, options.version);
  JsonObject object;
  add_signature(object.add("key_name", options.name), version, message, signature);
  Stream::standard_output().write(global.json ? object.line() : to_hex(signature) + '\n');
  return ExitStatus::success;
}

}  // namespace pairgate::cli

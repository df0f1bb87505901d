// `pairgate sign`.
#include <array>
#include <utility>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row_run.hpp"
#include "cmdline/input/hex.hpp"

namespace pairgate::cli {
namespace {

struct SignOptions {
  std::string name;
  std::uint32_t version = 0;
  std::optional<std::string> message;
  std::string file;
};

enum SignColumn : std::size_t { message_column, sign_id_column };

constexpr auto sign_fields = std::to_array<Field>({
    {"message", "msg", "message"},
    {.name = "id", .short_name = "", .needed_as = "", .marks_row = true},
});

// More than a request needs for the key's name and version, and to frame one message.
constexpr std::size_t request_overhead = 256;

Json signature_json(std::uint32_t version, ByteView message, ByteView signature) {
  return {{"key_version", version}, {"message", to_hex(message)}, {"signature", to_hex(signature)}};
}

// All the file's messages are signed by one version of the key.
class SignRun final : public RowRun {
 public:
  SignRun(const Client& client, const GlobalOptions& global, const SignOptions& options)
      : RowRun(options.file, global.encoding, sign_fields, {"sign", "signed"}),
        client_(client),
        name_(options.name),
        version_(options.version),
        json_(global.json),
        max_message_bytes_(client.server_info().limits.max_request_bytes - request_overhead) {}

 private:
  std::size_t take(const Record& record, RowResult& row) override {
    RowDecoder decoder(sign_fields, record, sign_id_column, row);
    decoder.need(message_column);
    Bytes message = decoder.bytes(message_column);
    if (message.size() > max_message_bytes_) {
      decoder.fail("too_large", "the message is longer than the server's limit of " +
                                    with_commas(max_message_bytes_) + " bytes");
    }
    return row.reason.empty() ? messages_.emplace_back(std::move(message)).size() : 0;
  }

  std::string finish(std::span<RowResult> rows, std::uint64_t index) override {
    SignedBatch result{{}, version_};
    if (!messages_.empty()) result = client_.sign_batch(name_, messages_, version_);
    version_ = result.key_version;
    std::string lines;
    std::size_t next = 0;
    for (const RowResult& row : rows) {
      const bool is_signed = row.reason.empty();
      if (json_) {
        Json object = json_for(index++, row);
        object["key_name"] = name_;
        if (is_signed)
          object.update(signature_json(version_, messages_[next], result.signatures[next]));
        if (!is_signed) add_fault(object, "reason", row);
        lines += json_text(object);
      } else if (is_signed) {
        lines += to_hex(result.signatures[next]);
      }
      lines += '\n';
      if (is_signed) ++next;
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

ExitStatus sign(const GlobalOptions& global, const SignOptions& options) {
  if (!options.file.empty()) {
    const Client client(global.client);
    return naming_file(options.file, [&] { return SignRun(client, global, options).run(); });
  }
  if (!options.message)
    throw std::invalid_argument("give --message or --messages; see pairgate sign --help");

  const Bytes message = hex_of<std::invalid_argument>("--message", *options.message);
  const auto [signature, version] =
      Client(global.client).sign(options.name, message, options.version);
  Json object{{"key_name", options.name}};
  object.update(signature_json(version, message, signature));
  return global.print(object, to_hex(signature) + '\n');
}

}  // namespace

void add_sign_command(Command program) {
  static SignOptions options;
  const Command command = program.add("sign", sign, options, "Sign with a stored key");
  command.argument("NAME", options.name, "The key");
  const Option one =
      command.parsed("--message", "HEX", [](Text hex) { options.message = hex; }, "What to sign");
  command
      .text("--messages", "FILE", options.file,
            "Rows with a message in hex and an optional id: JSON Lines,\n"
            "a JSON array or CSV, or - for standard input")
      .excludes(one);
  command.number("--version", options.version, 1, "The key's version (default: the newest)");
}

}  // namespace pairgate::cli

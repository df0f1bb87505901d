// `pairgate combine`.
#include <array>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/row.hpp"
#include "cmdline/output/json.hpp"
#include "cmdline/output/stream.hpp"

namespace pairgate::cli {
namespace {

enum PartColumn : std::size_t { part_message, part_messages, part_signature, part_id };

constexpr auto part_fields = std::to_array<Field>({{"message", "msg", "message"},
                                                   {"messages", "msgs", "message"},
                                                   {"signature", "sig", "signature"},
                                                   {"id", "", ""}});

// In hex, the result then still fits one row of a file.
constexpr std::size_t max_combined_bytes = max_row_bytes / 4;

bls::MultiSignature part_of(const Record& record) {
  Row row;
  RowDecoder decoder(part_fields, record, part_id, row);
  decoder.need(part_message, part_messages);
  decoder.need(part_signature, part_signature);
  bls::MultiSignature part{decoder.list(part_messages), decoder.bytes(part_signature)};
  // An empty cell is the empty message, except beside a list of messages.
  Bytes message = decoder.bytes(part_message);
  if (!part.messages.empty() && !message.empty())
    decoder.fail("conflicting_fields", "give message or messages, not both");
  if (part.messages.empty() && decoder.has(part_message))
    part.messages.push_back(std::move(message));
  if (!row.reason.empty()) throw FileError(record.line, printable(row.detail));
  return part;
}

bls::MultiSignature combine_file(const std::string& path, Suite suite) {
  FileSource source(path);
  TextInput text(source);
  const auto records = open_records(text, part_fields);
  std::vector<bls::MultiSignature> parts;
  std::size_t messages = 0;
  std::size_t bytes = 0;
  for (Record record; records->next(record);) {
    const bls::MultiSignature& part = parts.emplace_back(part_of(record));
    messages += std::max<std::size_t>(part.messages.size(), 1);
    record.check_list_size(messages);
    for (const Bytes& message : part.messages) bytes += message.size();
    if (bytes > max_combined_bytes || part.signature.size() > 1024) {
      throw FileError(record.line, "the limits are " + with_commas(max_combined_bytes) +
                                       " bytes of messages, and 1,024 for a signature");
    }
  }
  if (parts.empty()) throw FileError("there are no rows to combine");
  try {
    return bls::combine(suite, parts);
  } catch (const InputError& error) {
    throw FileError(error.what());
  }
}

}  // namespace

ExitStatus combine(const GlobalOptions& /*global*/, const CombineOptions& options) {
  const bls::MultiSignature whole =
      naming_file(options.file, [&] { return combine_file(options.file, options.suite); });
  std::vector<std::string> messages;
  messages.reserve(whole.messages.size());
  for (const Bytes& message : whole.messages) messages.push_back(to_hex(message));
  JsonObject object;
  object.add("suite", suite_alias(options.suite))
      .add("messages", messages)
      .add("signature", to_hex(whole.signature));
  Stream::standard_output().write(object.line());
  return ExitStatus::success;
}

}  // namespace pairgate::cli

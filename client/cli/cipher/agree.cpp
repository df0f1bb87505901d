// `pairgate agree`.
#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/cipher/key_files.hpp"
#include "cmdline/input/byte_source.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/output/stream.hpp"
#include "openssl/sha256.hpp"
#include "pairgate/agreement.hpp"

namespace pairgate::cli {
namespace {

constexpr std::size_t max_exchanged_digits = 64 << 10;

// It reads no further than the line's end, so the stream can carry the parties' own data next.
Bytes exchange_lines(FileSource& peer, ByteView ours, const std::string& what) {
  Stream::standard_output().write(to_hex(ours) + '\n');
  std::string line;
  for (char c = 0; line.size() <= max_exchanged_digits && peer.read({&c, 1}) == 1; line += c) {
    if (c == '\n' && !trimmed(line).empty()) break;
  }
  if (trimmed(line).empty()) throw AgreementError("the input ended before the peer's " + what);
  Bytes theirs;
  if (const std::string fault = read_hex_field(line, theirs); !fault.empty())
    throw AgreementError("the peer's " + what + ' ' + fault);
  return theirs;
}

}  // namespace

ExitStatus agree(const GlobalOptions& /*global*/, const CipherOptions& options) {
  if (options.key_file == "-" || options.out_file == "-")
    throw std::invalid_argument("standard input and output carry the exchange, so name files");
  agreement::Party party(read_key<ibe::IdentityKey>(options), options.identity,
                         view_of(options.associated_data));
  OutputFile out(options.out_file, OutputFile::Readers::owner, options.force);
  FileSource peer("-");
  const Bytes confirmation = party.confirmation(exchange_lines(peer, party.offer(), "offer"));
  write_key(out, party.session_key(exchange_lines(peer, confirmation, "confirmation")));
  return ExitStatus::success;
}

}  // namespace pairgate::cli

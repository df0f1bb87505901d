#include "cmdline/input/decoder.hpp"

#include <cstdint>

#include "cmdline/errors.hpp"

namespace pairgate::cmdline {
namespace {

using namespace std::string_view_literals;

void refuse_archives(std::string_view opening) {
  if (opening.starts_with("PK\3\4") || opening.starts_with("\xd0\xcf\x11\xe0"))
    throw FileError("this is a workbook or a ZIP archive, not text; save the rows as CSV");
  if (opening.starts_with("\x1f\x8b") || opening.starts_with("\x28\xb5\x2f\xfd") ||
      opening.starts_with("\xfd\x37zX"))
    throw FileError("this file is compressed; unpack it, or pipe the text to \"-\"");
}

}  // namespace

const char* wide_encoding(std::string_view opening) {
  if (opening.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (opening.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (opening.starts_with("\xff\xfe")) return "UTF-16LE";
  if (opening.starts_with("\xfe\xff")) return "UTF-16BE";
  // With no byte-order mark, ASCII in UTF-16 shows by a zero in every other byte.
  if (opening.size() < Decoder::opening_size || (opening[0] == 0) == (opening[1] == 0))
    return nullptr;
  if (opening[1] == 0 && opening[3] == 0) return "UTF-16LE";
  if (opening[0] == 0 && opening[2] == 0) return "UTF-16BE";
  return nullptr;
}

Decoder::Decoder(std::string_view opening) {
  refuse_archives(opening);
  if (const char* wide = wide_encoding(opening)) {
    encoding_ = wide;
    converter_ = iconv_open("UTF-8", wide);
    if (reinterpret_cast<std::intptr_t>(converter_) == -1)
      throw FileError(std::string("this system cannot read ") + wide + "; save the file as UTF-8");
  }
}

Decoder::~Decoder() {
  if (converter_) iconv_close(converter_);
}

std::string_view Decoder::decode(std::string_view bytes, std::string& out) {
  if (!converter_) {
    out += bytes;
    return {};
  }
  char* from = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t unused = bytes.size();
  std::size_t room = 2 * bytes.size();
  out.resize(out.size() + room);
  char* to = out.data() + out.size() - room;
  iconv(converter_, &from, &unused, &to, &room);
  out.resize(out.size() - room);
  return {from, unused};
}

}  // namespace pairgate::cmdline

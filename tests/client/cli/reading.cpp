#include "reading.hpp"

#include "cli/verify/rows.hpp"
#include "support/catch.hpp"
#include "support/hex.hpp"

namespace pairgate::test {
namespace {

std::string spell(const std::vector<Bytes>& list) {
  std::string text;
  for (const Bytes& entry : list) text += (text.empty() ? "[" : ",") + to_hex(entry);
  return list.empty() ? text : text + ']';
}

std::string spell(const VerifyItem& item) {
  return item.suite + '|' + to_hex(item.public_key) + spell(item.public_keys) + '|' +
         (item.message ? to_hex(*item.message) : "-") + spell(item.messages) + '|' +
         to_hex(item.signature) + (item.dst.empty() ? "" : '|' + item.dst);
}

}  // namespace

Reading read_all(cmdline::ByteSource& source, std::string_view default_suite,
                 const std::string& encoding) {
  Reading reading;
  cli::Batch batch;
  try {
    cmdline::TextInput input(source, encoding);
    const auto reader = cmdline::open_records(input, cli::verify_schema());
    for (cmdline::Record record; reader->next(record);) batch.add(record, {default_suite});
  } catch (const cmdline::FileError& error) {
    reading.error = error.what();
  }
  std::size_t next_item = 0;
  for (const cli::RowResult& row : batch.rows) {
    reading.lines.push_back(row.line);
    reading.rows.push_back(row.id + '|' +
                           (row.reason.empty() ? spell(batch.items.at(next_item++))
                                               : std::string(row.reason) + ": " + row.detail));
  }
  REQUIRE(next_item == batch.items.size());
  return reading;
}

Reading read_all(std::string_view file, std::string_view default_suite,
                 const std::string& encoding) {
  MemorySource whole(file);
  Reading reading = read_all(whole, default_suite, encoding);
  for (const std::size_t step : {1, 7}) {
    MemorySource pieces(file, step);
    const Reading again = read_all(pieces, default_suite, encoding);
    CAPTURE(step);
    REQUIRE(again.rows == reading.rows);
    REQUIRE(again.lines == reading.lines);
    REQUIRE(again.error == reading.error);
  }
  return reading;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

std::string widened(std::string_view text, std::size_t width, bool big_endian) {
  std::string wide(text.size() * width, '\0');
  for (std::size_t i = 0; i < text.size(); ++i)
    wide[i * width + (big_endian ? width - 1 : 0)] = text[i];
  return wide;
}

}  // namespace pairgate::test

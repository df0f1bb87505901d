#include "../client/cli/reading.hpp"
#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "cli/verify/rows.hpp"
#include "cmdline/input/hex.hpp"
#include "cmdline/input/json_object.hpp"
#include "cmdline/input/secret_file.hpp"
#include "harness.hpp"
#include "program/operator/cells.hpp"
#include "program/reader/admission_line.hpp"
#include "protocol/names.hpp"
#include "protocol/tariff.hpp"

namespace pairgate::fuzz {
namespace {

std::string spelled(const cmdline::Record& record) {
  std::string out = std::to_string(record.line);
  for (const cmdline::Value& value : record.values) {
    out += '|' + std::to_string(static_cast<int>(value.kind)) + value.text;
    for (const std::string& entry : value.list) out += ',' + entry;
  }
  return out;
}

struct FileReading {
  std::vector<std::string> records;
  bool is_whole = false;
};

FileReading read_in_steps(std::string_view file, std::size_t step, const char* encoding) {
  FileReading reading;
  reading.is_whole = !refuses<cmdline::FileError>([&] {
    test::MemorySource source(file, step);
    cmdline::TextInput input(source, encoding);
    const auto reader = cmdline::open_records(input, cli::verify_schema());
    cli::Batch batch;
    for (cmdline::Record record; reader->next(record);) {
      reading.records.push_back(spelled(record));
      // Every other row is also held to a signer.
      static const Bytes signer(96, 0xaa);
      batch.add(record, {"g1-basic", "", batch.rows.size() % 2 == 0 ? ByteView() : signer});
      std::string fault;
      cli::append_fault(fault, batch.rows.back());
      require(is_utf8(fault) && fault.find_first_of("\n\r\x1b") == fault.size() - 1,
              "a row's fault is one line, and safe on a terminal");
    }
    require(batch.rows.size() == reading.records.size(), "each record is a row");
  });
  return reading;
}

bool check_rows_in(const char* encoding, ByteView input) {
  const std::size_t step = take_number(input) + 1;
  const FileReading whole = read_in_steps(text_in(input), std::string::npos, encoding);
  const FileReading pieces = read_in_steps(text_in(input), step, encoding);
  require(whole.is_whole == pieces.is_whole && whole.records == pieces.records,
          "a file reads the same from a pipe");
  return whole.is_whole && !whole.records.empty();
}

bool check_rows(ByteView input) { return check_rows_in("", input); }

bool check_encoded_rows(ByteView input) {
  constexpr std::array encodings{"windows-1252", "shift_jis", "utf-16le", "utf-8"};
  const char* encoding = encodings.at(take_number(input) % encodings.size());
  return check_rows_in(encoding, input);
}

bool check_shortcut(ByteView bytes) {
  test::MemorySource source(text_in(bytes));
  cmdline::TextInput input(source);
  if (refuses<cmdline::FileError>([&] { input.peek(bytes.size()); })) return false;
  cmdline::Record quick;
  std::optional<std::size_t> length;
  refuses<cmdline::FileError>(
      [&] { length = cmdline::parse_flat_object(input, cli::verify_schema(), quick); });
  if (!length) return false;
  cmdline::Record full;
  require(cmdline::parse_object(input, cli::verify_schema(), full) == *length &&
              spelled(quick) == spelled(full),
          "the two JSON libraries agree on a flat row");
  return true;
}

bool check_quoting(ByteView input) {
  const std::string_view text = text_in(input);
  const std::string row = json_text({{"message", ""}, {"id", text}});
  require(is_utf8(row) && is_utf8(excerpt(text)), "what is printed is UTF-8");

  test::MemorySource source(row);
  cmdline::TextInput window(source);
  cmdline::Record record;
  cmdline::parse_object(window, cli::verify_schema(), record);
  const std::size_t id = cmdline::find_field(cli::verify_schema(), "id").value_or(0);
  require((record.values[id].text == text) == is_utf8(text), "JSON output reads back");
  return true;
}

bool check_secret_file(ByteView input) {
  SecretBytes secret;
  if (refuses<cmdline::FileError>([&] { secret = cmdline::read_secret_hex(saved(input)); }))
    return false;
  Bytes again;
  require(!secret.empty() && cmdline::read_hex_field(to_hex(secret), again).empty() &&
              text_in(again) == text_in(secret),
          "hex survives being written");
  return true;
}

// As the toll's imports read it.
bool check_cell(ByteView input) {
  namespace operating = toll::operating;
  const auto decimals = static_cast<std::uint32_t>(take_number(input) % 5);
  const std::string_view text = text_in(input);
  const bool is_money = !refuses<std::invalid_argument>([&] {
    const toll::Money amount = operating::parse_money(text, "EUR", decimals);
    toll::Money again = 0;
    require(!refuses<std::invalid_argument>([&] {
      again = operating::parse_money(toll::money_text(amount, decimals), "EUR", decimals);
    }) && again == amount,
            "an amount survives being printed");
  });
  const auto time = parse_time(text);
  toll::Seconds date = 0;
  const bool is_date = !refuses<std::invalid_argument>([&] { date = operating::parse_date(text); });
  if (is_date && date < toll::year_10000) {
    const std::chrono::sys_seconds moment{std::chrono::seconds(date)};
    require(parse_time(utc_time(moment)) == moment && time.value_or(moment) == moment,
            "a time survives being printed");
  }
  const auto plate = toll::plate_key(text);
  require(!plate || toll::plate_key(*plate) == plate, "a plate's key is its own key");
  refuses<std::invalid_argument>([&] { operating::refuse_mangled(operating::composed(text)); });
  return is_money || is_date || plate || parse_length(text);
}

std::vector<Bytes> each_after(std::uint8_t first, std::initializer_list<std::string_view> texts) {
  std::vector<Bytes> seeds;
  for (const std::string_view text : texts) seeds.push_back(joined({first}, to_bytes(text)));
  return seeds;
}

bool check_admission_line(ByteView input) {
  const std::string admission = toll::admission_in_profile(saved(input));
  toll::add_admission_to_profile(saved({}), admission);
  require(toll::admission_in_profile(scratch_file()) == admission, "a receipt survives a profile");
  return !admission.empty();
}

}  // namespace

Target input_files() {
  using namespace std::string_view_literals;
  constexpr std::string_view plain =
      R"({"id":7,"public_keys":["aa","0xBB"],"message":"","sig":"cc","dst":null,"x":true})";
  return {{"rows", check_rows,
           each_after(2, {plain, R"([{"key_name":"k","key_version":1.0,"msgs":["\u0061a"]}, // one
                                 {"pubkey":"aa","id":{"a":[1]},"suite":"rsa"}])",
                          "public_key,message,signature,id\r\naa,,\\xbb,\"a \"\"b\"\"\nc\"\r\n",
                          "\ufeffsep=;\nTitle\n\nPublic Keys;msg;sig\naa bb;=\"00\";cc\n",
                          "pubkey\tmsg\tsig\naa\tbb\tcc",
                          "\xff\xfe{\0\"\0s\0i\0g\0\"\0:\0\"\0\x3d\xd8\x11\xdd\"\0}\0"sv})},
          {"encoded_rows", check_encoded_rows,
           each_after(0, {"\2pubkey;msg;sig;dst\r\naa;bb;cc;caf\xe9\r\n"})},
          {"shortcut", check_shortcut, {to_bytes(plain)}},
          {"quoting", check_quoting, {to_bytes("a\"\\\n\u202e\u00e9\xff")}},
          {"secret_file",
           check_secret_file,
           {to_bytes("\"0x01 aB\"\r\n"), {0xfe, 0xff, 0, 'a', 0, 'b'}}},
          {"admission_line", check_admission_line, {to_bytes("version = 1\n# admission: 0a01\n")}},
          {"cell", check_cell,
           each_after(2, {"-1.234,50 \u20ac", "(12,-)", "31/01/2030 0:00",
                          "2030-01-31T12:00:00.5+01:00", "b-ab 12\u00e9", "90m"})}};
}

}  // namespace pairgate::fuzz

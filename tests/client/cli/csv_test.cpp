#include "cmdline/input/csv_reader.hpp"
#include "cmdline/input/csv_row.hpp"
#include "reading.hpp"
#include "support/catch.hpp"

namespace pairgate::test {
namespace {

const std::string header = "id,public_key,message,signature\n";
const std::string first = "a,ab01,cd,ef\n";
const std::string second = "7,ab02,,ee\n";
const std::string clean = header + first + second;
const Lines clean_rows{"a|s|ab01|cd|ef", "7|s|ab02||ee"};

TEST_CASE("a table as people save it gives the clean table's rows") {
  const std::string semicolons = replaced(clean, ",", ";");
  const std::string quoted = R"("id","public_key","message","signature")"
                             "\n"
                             R"("a","ab01","cd","ef")"
                             "\n"
                             R"("7","ab02","","ee")";
  const Lines files{
      clean,
      "\ufeff" + clean,
      "\ufeff" + quoted,
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      replaced(clean, "\n", "\r\r\n"),
      clean.substr(0, clean.size() - 1),
      semicolons,
      replaced(clean, ",", "\t"),
      replaced(quoted, ",", "\t"),
      replaced(clean, ",", "|"),
      replaced(clean, ",", " , "),
      replaced(quoted, ",", " ; "),
      replaced(clean, "\n", ",\n"),
      replaced(clean, "\n", ",note,\"a, \"\"b\"\"\nc\"\n"),
      "sep=;\n" + semicolons,
      "\ufeff\"sep=:\"\r\n" + replaced(clean, ",", ":"),
      "Signatures, by month;;;\n;;;\n" + semicolons,
      "\"An unclosed title\n5\" disks\n" + clean,
      "[Export 3]\nSignature,BLS\nKey," + std::string(96, 'a') + ",,\n\n" + clean,
      "ID,Public Key, MESSAGE ,Signature \n" + first + second,
      "id,publicKey,msg,sig\n" + first + second,
      "# " + clean,
      "signature,_id,message,public-key,id\nef,x,cd,ab01,a\nee,y,,ab02,7\n",
      header + "\n" + first + "  \n,,,\n\"\",\"\"\n# a comment\n" + second + ",,,\n\n\x1a",
      "```csv\n" + clean + "```\n",
      header + first + "\ufeff" + header + second,
      header + first + "signature,message,public_key,id\nee,,ab02,7\n",
      header + "a,0xAB01,\" Cd \",\u00a0\\xef\n7,=\"ab02\",0X,\"=\"\"ee\"\"\"\n",
      "\xff\xfe" + widened(replaced(clean, "\n", "\r\n"), 2, false),
      "\xfe\xff" + widened(clean, 2, true),

      std::string("\xff\xfe\0\0", 4) + widened(clean, 4, false),
      std::string("\0\0\xfe\xff", 4) + widened(clean, 4, true),
  };
  for (const std::string& file : files) {
    CAPTURE(file);
    const Reading reading = read_all(file);
    CHECK(reading.error.empty());
    CHECK(reading.rows == clean_rows);
  }
}

TEST_CASE("a table's rows carry the line that an editor shows") {
  const std::string file = "Title\n\n" + header + "\"two\nlines\",aa,bb,cc\n\n" + second;
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const Reading reading = read_all(replaced(file, "\n", line_end));
    CHECK(reading.lines == std::vector<std::uint64_t>{4, 7});
    CHECK(reading.rows.at(0) == "two\nlines|s|aa|bb|cc");
  }
}

TEST_CASE("a table mixes signatures and aggregates") {
  const Reading reading = read_all(
      "public_key,public_keys,message,messages,signature,suite,dst\n"
      "aa,,,,cc,,\n"
      ",a1  0xa2,bb,,cc, g2-pop ,\n"
      ",\"a1\na2\",,0x b2,cc,,\" tag \"\n"
      "aa,a1,bb,b1,cc\n");
  CHECK(reading.rows == Lines{"|s|aa||cc", "|g2-pop|[a1,a2]|bb|cc", "|s|[a1,a2]|-[,b2]|cc| tag ",
                              "|s|aa[a1]|bb[b1]|cc"});
}

TEST_CASE("a damaged row of a table is that row's verdict") {
  const Reading reading = read_all(header + "a,abc,,ee\nb,ab,hello,ee\nc,ab,1.23E+11,ee\n" +
                                   "d,ab,cd,e\u00e9\ne,ab\nTotal: 5\nf,ab cd,,ee\n" + second);
  CHECK(reading.error.empty());
  CHECK(reading.rows ==
        Lines{"a|bad_hex: public_key has an odd number of hex digits (3)",
              R"(b|bad_hex: message is not hex: it has "h" at digit 1)",
              R"(c|bad_hex: message is "1.23E+11": a spreadsheet took the hex for a number)",
              "d|bad_hex: signature is not hex: it has \"\u00e9\" at digit 2",
              "e|missing_field: the row has no message",
              "Total: 5|missing_field: the row has no public_key",
              R"(f|bad_hex: public_key is not hex: it has " " at digit 3)", clean_rows[1]});
}

TEST_CASE("a table that cannot be understood names the line, and keeps the rows before it") {
  struct Case {
    std::string file;
    std::size_t rows;
    std::string error;
  };
  const std::string data = "x," + std::string(96, 'a') + ",bb,cc\n";
  const std::vector<Case> cases{
      {"Title\nid,public_key,signature\n" + data, 0, "line 2: the header has no message column"},
      {data, 0, "line 1: expected JSON, or a CSV header that names the columns public_key, "},
      {"Title\n" + data + clean, 0, "line 2: expected JSON, or a CSV header"},
      {repeated("Title\n", cmdline::max_title_lines + 1) + clean, 0, "line 1: expected JSON, or"},
      {"pubkey,message,signature,Public Key\n", 0, "line 1: columns 1 and 4 both give public_key"},
      {clean + "id,pubkey,msg,sig,sig\n", 2, "line 4: columns 4 and 5 both give signature"},
      {clean + "Doe, J,aa,bb,cc\n", 2, "line 4: the row has 5 cells but the header has 4"},
      {clean + "x,\"aa,bb,cc\n" + first, 2, "line 4: the quote that opens column 2 is never"},
      {clean + "\"x\"y,aa,bb,cc\n", 2, "line 4: column 1 has text after its closing quote"},
      {clean + std::string(cmdline::max_columns, ','), 2,
       "line 4: the row has more cells than the"},
      {"pubkey,msg,sig,dst\naa,bb,cc,caf\xe9\n", 0, R"(line 2: dst "caf\xe9" is not UTF-8)"},
      {"\xff\xfe" + widened(clean, 2, false) + "x", 2, "line 4: the text is not valid UTF-16LE"},
      {"\xfe\xff" + widened(clean, 2, true) + "\xdc\x01" + widened(first, 2, true), 2,
       "line 4: the text is not"},
      {"PK\3\4rest", 0, "this is a workbook"},
      {"\x1f\x8b\x08rest", 0, "this file is compressed"},
  };
  for (const auto& [file, rows, error] : cases) {
    CAPTURE(file);
    const Reading reading = read_all(file);
    CHECK(reading.rows.size() == rows);
    CHECK(reading.error.substr(0, error.size()) == error);
  }
}

TEST_CASE("a row's suite beats the default, and a row needs one or the other") {
  const std::string file = "pubkey,msg,sig,suite\naa,bb,cc,own\naa,bb,cc,\n";
  CHECK(read_all(file, "default").rows == Lines{"|own|aa|bb|cc", "|default|aa|bb|cc"});
  const Reading reading = read_all(file, "");
  CHECK(reading.rows == Lines{"|own|aa|bb|cc"});
  CHECK(reading.error == "line 3: the row has no suite; give it one, or pass --suite");
}

TEST_CASE("UTF-16 keeps characters outside the basic plane") {
  const std::string smile("\x3d\xd8\x00\xde", 4);
  const std::string file =
      "\xff\xfe" + widened(header, 2, false) + smile + widened(",aa,bb,cc", 2, false);
  CHECK(read_all(file).rows == Lines{"\U0001f600|s|aa|bb|cc"});
}

TEST_CASE("a table with no byte-order mark is read in the encoding that is named") {
  CHECK(read_all(widened(clean, 2, false), "s", "utf-16le").rows == clean_rows);
  CHECK(read_all(widened(clean, 2, true), "s", "UTF-16BE").rows == clean_rows);
  CHECK(read_all("pubkey,msg,sig,dst\naa,bb,cc,caf\xe9 \x80\n", "s", "windows-1252").rows ==
        Lines{"|s|aa|bb|cc|caf\u00e9 \u20ac"});
  // The second byte of this character is ASCII's "|".
  CHECK(read_all("id|pubkey|msg|sig\n\x83\x7c|aa|bb|cc\n", "s", "shift_jis").rows ==
        Lines{"\u30dd|s|aa|bb|cc"});
}

TEST_CASE("hex reads the same in any code page, with none named") {
  CHECK(read_all("Titl\xe9\n" + header + "caf\xe9,aa,bb,cc\n").rows == Lines{"caf\xe9|s|aa|bb|cc"});
}

TEST_CASE("text that is refused for its bytes names the option that mends it") {
  const std::string json = R"({"pubkey":"aa","msg":"","sig":"cc","id":"a"})";
  for (const std::string& file :
       {widened(clean, 2, false), widened(clean, 2, true), widened(json, 2, false),
        widened(json, 2, true), widened('[' + json + ']', 2, false),
        widened("[\n" + json + ']', 2, false)})
    CHECK_HAS(read_all(file).error, "--encoding utf-16le");
  for (const std::string& file :
       Lines{"pubkey,msg,sig,dst\naa,bb,cc,\xe9\n", replaced(json, "\"a\"", "\"\xe9\"")})
    CHECK_HAS(read_all(file).error, "--encoding windows-1252");
  CHECK(read_all("{\u201cid\u201d: 1}").error.find("--encoding") == std::string::npos);
}

}  // namespace
}  // namespace pairgate::test

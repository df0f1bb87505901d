#include "../client/cli/reading.hpp"
#include "cli/lab/rows.hpp"
#include "harness.hpp"
#include "lab/exponentiation.hpp"
#include "lab/pairing.hpp"
#include "lab/seeds.hpp"

namespace pairgate::fuzz {
namespace {

namespace lab_rows = cli::lab_rows;

// Larger curves take the same paths, and far longer.
bool is_toy(const lab_rows::CurveText& text) {
  return text.p && abs(*text.p) < 1 << 16 && text.modulus && text.modulus->size() <= 7;
}

void pair_every_way(const cmdline::Record& record) {
  lab_rows::CurveText text = lab_rows::curve_text(record);
  text.name.clear();
  lab::require(is_toy(text), lab::too_large, "no toy");
  const lab::Curve curve = lab_rows::curve_of(text);
  const lab::Point p = point_of(record, lab_rows::point_p, curve.field());
  const lab::Point q = point_of(record, lab_rows::point_q, curve.field());
  const auto kind =
      lab_rows::choice_of<lab::Kind>(word_of(record, lab_rows::pairing), lab_rows::pairing);
  const lab::Pairing pairing(curve, kind.value_or(lab::Kind::tate));
  pairing.check(p, q);
  const lab::FinalExponentiation raise(curve);
  const auto value_by = [&](const lab::Method& method) {
    const lab::Element f = pairing.miller_value(p, q, method);
    return pairing.needs_exponentiation() ? raise(f) : f;
  };
  const lab::Element value = value_by({});
  require(value.power(curve.r()).is_one(), "a pairing's value is an rth root of unity");
  for (const lab::Loop loop : lab::every<lab::Loop>()) {
    for (const lab::Coordinates coordinates : lab::every<lab::Coordinates>())
      require(value_by({loop, coordinates, lab::Denominators::keep}) == value, "methods agree");
  }
}

bool check_lab_row(ByteView input) {
  test::MemorySource source(text_in(input));
  cmdline::Record record;
  bool has_row = false;
  refuses<cmdline::FileError>([&] {
    cmdline::TextInput text(source);
    has_row = cmdline::open_records(text, lab_rows::fields)->next(record);
  });
  return has_row && !refuses<lab::Error>([&] { pair_every_way(record); });
}

bool check_lab_seed(ByteView input) {
  lab::Integer seed;
  if (refuses<lab::Error>([&] { seed = lab::parse_seed(text_in(input)); })) return false;
  require(lab::parse_seed(lab::seed_text(seed)) == seed, "a seed survives being printed");
  return true;
}

}  // namespace

Target lab_rows_and_seeds() {
  return {{"row",
           check_lab_row,
           {to_bytes("p,a,b,r,modulus,P,Q,pairing\n59,1,0,5,1 0 1,[25] [30],34 0 0 30,tate\n"),
            to_bytes(R"({"p":59,"a":1,"b":0,"r":"0x5","modulus":[1,0,1],"P":[25,30],
                         "Q":[[-25],[0,30]],"pairing":"weil"})")}},
          {"seed", check_lab_seed, {to_bytes("-2^62-2^55-0x1")}}};
}

}  // namespace pairgate::fuzz

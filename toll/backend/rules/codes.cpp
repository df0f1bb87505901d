#include "toll_rules/codes.hpp"

#include "base/hex.hpp"
#include "base/wipe.hpp"
#include "openssl/random.hpp"
#include "secrets/box.hpp"
#include "toll_store/vehicles.hpp"

namespace pairgate::toll::backend {
namespace {

constexpr std::string_view code_label = "enrolment code";

bool is_sealed_code(std::string_view kept) { return kept.starts_with(sealed_code_mark); }

Bytes sealed_part(std::string_view kept) { return from_hex(kept.substr(sealed_code_mark.size())); }

}  // namespace

std::string new_code() {
  constexpr std::string_view digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  Wiped<std::array<std::uint8_t, 20>> random;
  openssl::fill_random(random.value);
  std::string code;
  for (const std::uint8_t byte : random.value) {
    if (code.size() % 6 == 5) code += '-';
    code += digits[byte % digits.size()];
  }
  return code;
}

std::string sealed_code(const secrets::Box& box, std::string_view code) {
  return std::string(sealed_code_mark) + to_hex(box.seal(view_of(code), code_label));
}

std::string opened_code(const secrets::Box& box, std::string_view kept) {
  if (!is_sealed_code(kept)) return std::string(kept);
  const auto code = box.open(sealed_part(kept), code_label);
  return code ? text_of(*code) : "";
}

void seal_codes(Store& store, const secrets::Box& box) {
  const OldCodes old = store.read(old_codes);
  if (old == OldCodes::none) return;
  bool has_others = false;  // which the replica that has the folder's key can open
  const auto seal_some = [&](Transaction db, std::int64_t after) {
    const std::vector<StoredVehicle> some = vehicles_with_codes(db, after);
    for (const StoredVehicle& each : some) {
      if (each.code == sealed_code_mark ||
          (is_sealed_code(each.code) && box.is_own(sealed_part(each.code), code_label)))
        continue;
      const std::string code = opened_code(box, each.code);
      has_others = has_others || code.empty();
      if (!code.empty()) save_code(db, each.id, sealed_code(box, code));
    }
    return some.empty() ? 0 : some.back().id;
  };
  if (!store.read([](Snapshot db) { return vehicles_with_codes(db, 0).empty(); })) {
    box.prepare();
    for (std::int64_t after = 0;;) {
      after = store.write(everything, [&](Transaction db) { return seal_some(db, after); });
      if (after == 0) break;
    }
  }
  if (old == OldCodes::clear) store.rewrite_vehicles();
  store.write(everything, [&](Transaction db) {
    set_old_codes(db, has_others ? OldCodes::sealed : OldCodes::none);
  });
}

}  // namespace pairgate::toll::backend

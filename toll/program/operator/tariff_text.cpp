#include "program/operator/tariff_text.hpp"

#include <fmt/format.h>

#include "base/json.hpp"

namespace pairgate::toll::operating {
namespace {

std::string length_text(Seconds length) {
  for (const auto& [unit, letter] : {std::pair{day, 'd'}, {hour, 'h'}, {minute, 'm'}}) {
    if (length % unit == 0) return std::to_string(length / unit) + letter;
  }
  return std::to_string(length) + 's';
}

std::string clock_text(std::uint32_t minutes) {
  return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
}

std::string days_text(std::uint32_t bits) {
  constexpr std::array names{"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
  const auto has = [&](std::size_t weekday) { return weekday < 7 && (bits >> weekday & 1) != 0; };
  std::string text;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (!has(at)) continue;
    if (at == 0 || !has(at - 1)) {
      text.append(text.empty() ? "" : ",").append(names[at]);
    } else if (!has(at + 1)) {
      text.append("-").append(names[at]);
    }
  }
  return text;
}

std::string degrees_text(std::int32_t e7) {
  const std::string text = money_text(e7, 7);
  return text.substr(0, std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
}

std::string zone_text(const v1::Zone& zone) {
  // TOML's escapes include JSON's.
  std::string out = fmt::format("\n[[zones]]\nname = {}\noutline = [\n", json_text(zone.name()));
  for (const v1::Position& corner : zone.outline()) {
    out += fmt::format("  [{}, {}],\n", degrees_text(corner.latitude_e7()),
                       degrees_text(corner.longitude_e7()));
  }
  out += fmt::format("]\ntokens = {}\n", zone.tokens());
  if (zone.rates().empty()) return out;
  out += "rates = [\n";
  for (const v1::Rate& rate : zone.rates()) {
    out += fmt::format("  {{ days = \"{}\", from = \"{}\", until = \"{}\", tokens = {} }},\n",
                       days_text(rate.days()), clock_text(rate.from_minute()),
                       clock_text(rate.until_minute()), rate.tokens());
  }
  return out + "]\n";
}

}  // namespace

std::string tariff_text(const v1::Tariff& tariff) {
  std::string out = "version = 1\n";
  const auto set = [&](std::string_view name, const Json& value) {
    out += fmt::format("{} = {}\n", name, json_text(value));
  };
  set("currency", tariff.currency());
  set("decimals", tariff.decimals());
  set("time_zone", tariff.time_zone());
  out += fmt::format("heard_share = {:.15g}\n\n[classes]\n", tariff.heard_share());
  for (const v1::VehicleClass& each : tariff.classes())
    set(each.name(), money_text(each.price(), tariff.decimals()));
  out += "\n[fines]\n";
  const auto& fines = *v1::Fines::descriptor();
  for (int i = 0; i < fines.field_count(); ++i) {
    const Money fine = v1::Fines::GetReflection()->GetInt64(tariff.fines(), fines.field(i));
    set(fines.field(i)->name(), money_text(fine, tariff.decimals()));
  }
  out += "\n[allowances]\n";
  const v1::Allowances& allowed = tariff.allowances();
  set("upload", length_text(allowed.upload_seconds()));
  set("settlement", length_text(allowed.settlement_seconds()));
  set("appeal", length_text(allowed.appeal_seconds()));
  set("suspicions", allowed.suspicions());
  set("suspicion_life", length_text(allowed.suspicion_seconds()));
  set("clock", length_text(allowed.clock_seconds()));
  set("reach_metres", allowed.reach_metres());
  set("margin_metres", allowed.margin_metres());
  set("top_speed_kmh", allowed.top_speed_kmh());
  for (const v1::Zone& zone : tariff.zones()) out += zone_text(zone);
  return out;
}

}  // namespace pairgate::toll::operating

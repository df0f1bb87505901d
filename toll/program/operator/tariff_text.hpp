// A tariff written out, in the form that read_tariff() reads.
#pragma once

#include <sstream>

#include "program/operator/table.hpp"
#include "protocol/tariff.hpp"

namespace pairgate::toll::office {

inline std::string length_text(Seconds length) {
  for (const auto& [unit, letter] : {std::pair{day, 'd'}, {hour, 'h'}, {minute, 'm'}}) {
    if (length % unit == 0) return '"' + std::to_string(length / unit) + letter + '"';
  }
  return '"' + std::to_string(length) + "s\"";
}

inline std::string clock_text(std::uint32_t minutes) {
  return std::to_string(10'000 + minutes / 60 * 100 + minutes % 60).substr(1).insert(2, ":");
}

inline std::string days_text(std::uint32_t bits) {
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

inline std::string degrees_text(std::int32_t e7) {
  const std::string text = money_text(e7, 7);
  return text.substr(0, std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
}

inline void write_zone(std::ostream& out, const v1::Zone& zone) {
  // TOML's escapes include JSON's.
  out << "\n[[zones]]\nname = " << Cell::text(zone.name()).json << "\noutline = [\n";
  for (const v1::Position& corner : zone.outline()) {
    out << "  [" << degrees_text(corner.latitude_e7()) << ", "
        << degrees_text(corner.longitude_e7()) << "],\n";
  }
  out << "]\ntokens = " << zone.tokens() << '\n';
  if (zone.rates().empty()) return;
  out << "rates = [\n";
  for (const v1::Rate& rate : zone.rates()) {
    out << "  { days = \"" << days_text(rate.days()) << "\", from = \""
        << clock_text(rate.from_minute()) << "\", until = \"" << clock_text(rate.until_minute())
        << "\", tokens = " << rate.tokens() << " },\n";
  }
  out << "]\n";
}

inline std::string tariff_text(const v1::Tariff& tariff) {
  std::ostringstream out;
  out.precision(15);
  out << "version = 1\ncurrency = \"" << tariff.currency() << "\"\ndecimals = " << tariff.decimals()
      << "\ntime_zone = " << Cell::text(tariff.time_zone()).json
      << "\nheard_share = " << tariff.heard_share() << "\n\n[classes]\n";
  const auto write_money = [&](const std::string& name, Money amount) {
    out << name << " = \"" << money_text(amount, tariff.decimals()) << "\"\n";
  };
  for (const v1::VehicleClass& each : tariff.classes()) write_money(each.name(), each.price());
  out << "\n[fines]\n";
  const auto& fines = *v1::Fines::descriptor();
  for (int i = 0; i < fines.field_count(); ++i) {
    write_money(fines.field(i)->name(),
                v1::Fines::GetReflection()->GetInt64(tariff.fines(), fines.field(i)));
  }
  const v1::Allowances& allowed = tariff.allowances();
  out << "\n[allowances]\nupload = " << length_text(allowed.upload_seconds())
      << "\nsettlement = " << length_text(allowed.settlement_seconds())
      << "\nappeal = " << length_text(allowed.appeal_seconds())
      << "\nsuspicions = " << allowed.suspicions()
      << "\nsuspicion_life = " << length_text(allowed.suspicion_seconds())
      << "\nclock = " << length_text(allowed.clock_seconds())
      << "\nreach_metres = " << allowed.reach_metres()
      << "\nmargin_metres = " << allowed.margin_metres()
      << "\ntop_speed_kmh = " << allowed.top_speed_kmh() << '\n';
  for (const v1::Zone& zone : tariff.zones()) write_zone(out, zone);
  return out.str();
}

}  // namespace pairgate::toll::office

#include "protocol/tariff_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "base/toml_parser.hpp"
#include "protocol/names.hpp"

namespace pairgate::toll {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::string_view digits = "0123456789";
constexpr auto npos = std::string_view::npos;

std::optional<std::uint64_t> whole(std::string_view text) {
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop != text.end()) return std::nullopt;
  return number;
}

// A value in the file, with what a message needs to point at it.
struct Setting {
  const toml::node& node;
  std::string name;  // such as zones[2].tokens, counting from 1

  std::invalid_argument error(const std::string& complaint) const {
    if (name.empty()) return std::invalid_argument("the tariff " + complaint);
    return std::invalid_argument("line " + std::to_string(node.source().begin.line) + ": \"" +
                                 name + "\" " + complaint);
  }

  const toml::table& table() const {
    if (!node.is_table()) throw error("must be a section, or settings in { }");
    return *node.as_table();
  }

  bool has(std::string_view key) const { return table().contains(key); }

  Setting operator[](std::string_view key) const {
    if (!has(key)) throw error("has no \"" + std::string(key) + '"');
    return {*table().get(key), (name.empty() ? "" : name + '.') + ascii_prefix(key, 64)};
  }

  void allow(const std::vector<std::string_view>& known) const {
    for (const auto& [key, value] : table()) {
      if (std::find(known.begin(), known.end(), key.str()) == known.end())
        throw(*this)[key.str()].error("is unknown" + suggestion(key.str(), known));
    }
  }

  std::vector<Setting> list(const std::string& example) const {
    if (!node.is_array()) throw error("must be a list, as in " + example);
    std::vector<Setting> items;
    for (const toml::node& item : *node.as_array())
      items.push_back({item, name + '[' + std::to_string(items.size() + 1) + ']'});
    return items;
  }

  std::string text() const {
    if (!node.is_string()) throw error("must be text, in \"quotes\"");
    return node.as_string()->get();
  }

  std::uint32_t count() const {
    const auto* value = node.as_integer();
    if (!value || value->get() < 0 || value->get() > UINT32_MAX)
      throw error(node.is_string() ? "must be a whole number, without quotes"
                                   : "must be a whole number, from 0");
    return static_cast<std::uint32_t>(value->get());
  }

  double real() const {
    if (!node.is_number()) throw error("must be a number such as 0.5, without quotes");
    return node.value_or(1e300);
  }

  // TOML's own numbers are binary fractions, which cannot hold most prices.
  Money money(std::uint32_t decimals) const {
    const std::string written = node.value_or(std::string());
    const std::size_t point = std::min(written.find('.'), written.size());
    std::string fraction = written.substr(std::min(point + 1, written.size()));
    if (point > 12 || !whole(written.substr(0, point)) ||
        fraction.find_first_not_of(digits) != npos)
      throw error("must be an amount in quotes, such as \"" + money_text(1250, decimals) + '"');
    if (fraction.find_first_not_of('0', decimals) != npos)
      throw error("is not exact: the currency has " + std::to_string(decimals) + " decimals");
    fraction.resize(decimals, '0');
    return static_cast<Money>(whole(written.substr(0, point) + fraction).value_or(0));
  }

  std::uint32_t seconds() const {
    const auto length = parse_length(node.value_or(std::string()));
    if (!length)
      throw error(R"(must be a length of time in quotes, such as "5s", "90m", "12h" or "3d")");
    return static_cast<std::uint32_t>(std::min<std::int64_t>(length->count(), UINT32_MAX));
  }

  std::uint32_t minute_of_day() const {
    const std::string written = node.value_or(std::string());
    const std::size_t colon = written.find(':');
    const std::uint64_t hours = whole(written.substr(0, colon)).value_or(99);
    const std::uint64_t minutes = whole(written.substr(colon + 1)).value_or(99);
    if (colon > 2 || written.size() != colon + 3 || minutes > 59 ||
        hours * 60 + minutes > 24 * 60UL)
      throw error(R"(must be a time of day in quotes, from "00:00" to "24:00")");
    return static_cast<std::uint32_t>(hours * 60 + minutes);
  }

  std::uint32_t weekday(std::string word) const {
    constexpr std::array<std::string_view, 7> names{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};
    std::erase(word, ' ');
    for (std::uint32_t i = 0; i < names.size(); ++i) {
      if (word.size() >= 3 && names[i].starts_with(word)) return i;
    }
    throw error(R"(must name days, as in "mon-fri" or "wed,sat,sun")");
  }

  std::uint32_t days() const {
    const std::string written = lower_case(node.value_or(std::string())) + ',';
    std::uint32_t bits = 0;
    for (std::size_t start = 0; start < written.size(); start = written.find(',', start) + 1) {
      const std::string range = written.substr(start, written.find(',', start) - start);
      const std::size_t dash = range.find('-');
      const std::uint32_t last = weekday(range.substr(dash + 1));
      for (auto at = weekday(range.substr(0, dash)); at != last; at = (at + 1) % 7)
        bits |= 1U << at;
      bits |= 1U << last;
    }
    return bits;
  }
};

v1::Rate rate_of(const Setting& given) {
  given.allow({"days", "from", "until", "tokens"});
  v1::Rate rate;
  rate.set_days(given.has("days") ? given["days"].days() : 127);
  rate.set_from_minute(given.has("from") ? given["from"].minute_of_day() : 0);
  rate.set_until_minute(given.has("until") ? given["until"].minute_of_day() : day / minute);
  rate.set_tokens(given["tokens"].count());
  if (rate.until_minute() <= rate.from_minute())
    throw given.error(R"(must end after it starts: split one that passes midnight at "24:00")");
  return rate;
}

Place corner_of(const Setting& given) {
  const std::vector<Setting> pair = given.list("[52.4, 13.2]");
  if (pair.size() != 2) throw given.error("must be [latitude, longitude]");
  const std::array degrees{pair[0].real(), pair[1].real()};
  try {
    return Place::from_degrees(degrees[0], degrees[1]);
  } catch (const std::invalid_argument& rule) {
    throw given.error(std::string("is wrong: ") + rule.what());
  }
}

v1::Zone zone_of(const Setting& given) {
  given.allow({"name", "outline", "tokens", "rates"});
  v1::Zone zone;
  zone.set_name(given["name"].text());
  zone.set_tokens(given["tokens"].count());
  for (const Setting& corner : given["outline"].list("[[52.4, 13.2], [52.4, 13.6], ...]"))
    corner_of(corner).write(*zone.add_outline());
  if (!given.has("rates")) return zone;
  for (const Setting& rate : given["rates"].list(R"([{ days = "sun", tokens = 1 }])"))
    *zone.add_rates() = rate_of(rate);
  return zone;
}

class TariffReader {
 public:
  // Each setting is also tried alone on `sound`, so that a broken rule is traced to its line.
  explicit TariffReader(const v1::Tariff* sound) : sound_(sound) {}

  v1::Tariff read(const Setting& root) {
    // First, because a newer file is likely to have unknown names too.
    if (root.has("version") && root["version"].count() != format_version) {
      throw root["version"].error(root["version"].count() == 0
                                      ? "must be 1"
                                      : "is from a newer release of Pairgate; this one reads 1");
    }
    root.allow({"version", "currency", "decimals", "time_zone", "heard_share", "classes", "fines",
                "allowances", "zones"});
    take(root["currency"], [](auto& to, auto& from) { to.set_currency(from.text()); });
    take(root["decimals"], [](auto& to, auto& from) { to.set_decimals(from.count()); });
    take(root["time_zone"], [](auto& to, auto& from) { to.set_time_zone(from.text()); });
    take(root["heard_share"], [](auto& to, auto& from) { to.set_heard_share(from.real()); });
    read_classes(root["classes"]);
    read_fines(root["fines"]);
    read_allowances(root["allowances"]);
    for (const Setting& zone : root["zones"].list("[[zones]]"))
      take(zone, [read = zone_of(zone)](auto& to, auto&) { *to.add_zones() = read; });
    check_tariff(tariff_);
    return tariff_;
  }

 private:
  void take(const Setting& from, const std::function<void(v1::Tariff&, const Setting&)>& set) {
    set(tariff_, from);
    if (!sound_) return;
    v1::Tariff trial = *sound_;
    trial.clear_classes();
    set(trial, from);
    if (trial.classes().empty()) *trial.mutable_classes() = sound_->classes();
    try {
      check_tariff(trial);
    } catch (const std::invalid_argument& rule) {
      throw from.error(std::string("is wrong: ") + rule.what());
    }
  }

  // In the order of their names, so that moving a line changes nothing.
  void read_classes(const Setting& classes) {
    for (const auto& entry : classes.table()) {
      const std::string name(entry.first.str());
      take(classes[name], [&](v1::Tariff& to, const Setting& price) {
        v1::VehicleClass& added = *to.add_classes();
        added.set_name(name);
        added.set_price(price.money(tariff_.decimals()));
      });
    }
  }

  void read_fines(const Setting& fines) {
    const auto& type = *v1::Fines::descriptor();
    std::vector<std::string_view> names(type.field_count());
    for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
    fines.allow(names);
    for (int i = 0; i < type.field_count(); ++i) {
      take(fines[names[i]], [&](v1::Tariff& to, const Setting& fine) {
        v1::Fines::GetReflection()->SetInt64(to.mutable_fines(), type.field(i),
                                             fine.money(tariff_.decimals()));
      });
    }
  }

  void read_allowances(const Setting& given) {
    using Allowances = v1::Allowances;
    given.allow({"upload", "settlement", "appeal", "suspicions", "suspicion_life", "clock",
                 "reach_metres", "margin_metres", "top_speed_kmh"});
    const auto read = [&](const char* key, std::uint32_t (Setting::*value)() const,
                          void (Allowances::*set)(std::uint32_t)) {
      take(given[key], [&](v1::Tariff& to, const Setting& from) {
        (to.mutable_allowances()->*set)((from.*value)());
      });
    };
    read("upload", &Setting::seconds, &Allowances::set_upload_seconds);
    read("settlement", &Setting::seconds, &Allowances::set_settlement_seconds);
    read("appeal", &Setting::seconds, &Allowances::set_appeal_seconds);
    read("suspicions", &Setting::count, &Allowances::set_suspicions);
    read("suspicion_life", &Setting::seconds, &Allowances::set_suspicion_seconds);
    read("clock", &Setting::seconds, &Allowances::set_clock_seconds);
    read("reach_metres", &Setting::count, &Allowances::set_reach_metres);
    read("margin_metres", &Setting::count, &Allowances::set_margin_metres);
    read("top_speed_kmh", &Setting::count, &Allowances::set_top_speed_kmh);
  }

  const v1::Tariff* sound_;
  v1::Tariff tariff_;
};

v1::Tariff tariff_in(std::string_view text, const v1::Tariff* sound) {
  return TariffReader(sound).read({parse_toml(text, TomlSecrets::none), ""});
}

}  // namespace

v1::Tariff parse_tariff(std::string_view text) {
  const v1::Tariff sound = sample_tariff();
  return tariff_in(text, &sound);
}

v1::Tariff sample_tariff() { return tariff_in(sample_tariff_text(), nullptr); }

std::string_view sample_tariff_text() {
  return
#include "sample_tariff.inc"
      ;
}

}  // namespace pairgate::toll

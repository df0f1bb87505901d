// The pages of readers and of keys.

#include <algorithm>
#include <ctime>

#include "console/pages.hpp"

namespace pairgate::toll::console {
namespace {

constexpr Seconds longest_silence = 10 * minute;

struct ReaderHealth {
  v1::TollCaller reader;
  Tone tone;
  const char* state;

  static ReaderHealth of(const v1::TollCaller& reader, const PageRequest& request) {
    if (!reader.quarantine().empty()) return {reader, Tone::bad, "Quarantined"};
    if (reader.last_time() == 0) return {reader, Tone::warning, "Never heard"};
    const bool is_quiet = request.now() - reader.last_time() > longest_silence;
    const bool is_needed = std::ranges::any_of(request.periods, [](const v1::PeriodReport& each) {
      return each.state() == v1::PERIOD_STATE_RUNNING || each.state() == v1::PERIOD_STATE_UPLOADING;
    });
    if (is_quiet && is_needed) return {reader, Tone::warning, "Silent"};
    if (!request.periods.empty()) {
      const Seconds allowed = request.periods.back().period().tariff().allowances().clock_seconds();
      if (reader.clock_offset() > allowed || reader.clock_offset() < -allowed)
        return {reader, Tone::warning, "Clock off"};
    }
    if (reader.missing() > 0) return {reader, Tone::warning, "Has gaps"};
    if (is_quiet) return {reader, Tone::plain, "Idle"};
    if (reader.backlog() > 0) return {reader, Tone::busy, "Catching up"};
    return {reader, Tone::good, "Healthy"};
  }
};

// The worst first.
std::vector<ReaderHealth> readers_of(const PageRequest& request) {
  std::vector<ReaderHealth> all;
  request.server.for_each_page<v1::ListCallersResponse>(v1::ListCallersRequest(), [&](auto& page) {
    for (const v1::TollCaller& each : page.callers()) {
      if (each.role() != v1::ROLE_OPERATOR) all.push_back(ReaderHealth::of(each, request));
    }
  });
  std::ranges::sort(all, [](const ReaderHealth& a, const ReaderHealth& b) {
    return a.tone != b.tone ? a.tone > b.tone : a.reader.name() < b.reader.name();
  });
  return all;
}

std::string clock_text(Seconds offset) {
  return offset == 0 ? "on time" : length_text(offset) + (offset > 0 ? " ahead" : " behind");
}

// TLS goes by the real clock, whatever a trial sets the server's to.
Markup certificate_table(const PageRequest& request) {
  Table table({{"Certificate"}, {"State"}, {"Expires"}});
  const Seconds now = std::time(nullptr);
  const auto add = [&](const char* name, Seconds expiry, const char* without) {
    if (expiry == 0) {
      table.add({name, badge(Tone::plain, "None") + below(without), ""});
      return;
    }
    Markup state = badge(Tone::good, "Valid");
    if (expiry - now < certificate_notice) state = badge(Tone::warning, "Expires soon");
    if (expiry <= now) state = badge(Tone::bad, "Expired");
    table.add({name, state, moment(expiry) + below(from_now(expiry, now))});
  };
  add("Toll server", request.status.certificate_expire_time(), "It runs with --insecure.");
  add("Console", request.console_expire_time, "It uses HTTP, on loopback.");
  return table.markup();
}

Markup key_state(const v1::Period& period, Seconds expiry, Seconds now) {
  if (expiry <= now) return badge(Tone::plain, "Expired");
  if (expiry < period.end_time()) return badge(Tone::bad, "Expires before its period ends");
  if (now >= period.end_time()) return badge(Tone::plain, "Period ended");
  return now < period.start_time() ? badge(Tone::busy, "Announced") : badge(Tone::good, "In use");
}

}  // namespace

ReaderCounts count_readers(const PageRequest& request) {
  const std::vector<ReaderHealth> all = readers_of(request);
  const auto is_ailing = [](const ReaderHealth& each) { return each.tone >= Tone::warning; };
  return {all.size(), static_cast<std::size_t>(std::ranges::count_if(all, is_ailing))};
}

Page readers_page(const PageRequest& request) {
  const std::vector<ReaderHealth> all = readers_of(request);
  const std::size_t start = request.query.number("page");
  const std::size_t end = std::min(start + rows_per_page, all.size());
  Table table({{"Reader"},
               {"State"},
               {"Last heard"},
               {"Clock"},
               {"Backlog", true},
               {"Gaps", true},
               {"Records", true},
               {"Discarded", true},
               {"Junk", true}});
  for (std::size_t i = start; i < end; ++i) {
    const auto& [reader, tone, state] = all[i];
    const Markup cause = reader.quarantine().empty() ? "" : below(written(reader.quarantine()));
    const bool is_heard = reader.last_time() != 0;
    table.add({written(reader.name()), badge(tone, state) + cause,
               is_heard ? request.when(reader.last_time()) : "",
               is_heard ? tag("span", clock_text(reader.clock_offset()), "whole") : "",
               with_commas(reader.backlog()), with_commas(reader.missing()),
               with_commas(reader.records()), with_commas(reader.discarded()),
               with_commas(reader.junk())});
  }
  Markup content = heading("Readers");
  if (!all.empty() && all.front().tone == Tone::bad) {
    content += banner(Tone::warning,
                      "What a quarantined reader sends is discarded. Once it is "
                      "mended, run " +
                          command("readers release NAME") + ".");
  }
  content += card(
      {}, table.or_else(empty_state(
              "No readers", "Add one with " + command("readers add NAME --out PROFILE") + ".")));
  content += pager("/readers", unless_zero(start), unless_zero(end < all.size() ? end : 0));
  if (start < end) {
    content +=
        tag("p",
            "Clock and backlog are as of the reader's last call. Gaps are records that "
            "never came. Discarded ones were late, voided or sent in quarantine. Junk counts "
            "datagrams that the reader dropped.",
            "soft");
  }
  return {"Readers", content};
}

Page keys_page(const PageRequest& request) {
  Table table({{"Period"}, {"Class"}, {"Suite"}, {"State"}, {"Expires"}});
  for (auto report = request.periods.rbegin(); report != request.periods.rend(); ++report) {
    const v1::Period& period = report->period();
    if (report->state() == v1::PERIOD_STATE_CLOSED) continue;
    for (int i = 0; i < std::min(period.keys_size(), period.tariff().classes_size()); ++i) {
      const v1::ClassKey& key = period.keys(i);
      table.add({link(url_of("/", {{"period", unless_zero(period.number())}}), period.name()),
                 period.tariff().classes(i).name(), period.suite(),
                 key_state(period, key.expire_time(), request.now()),
                 request.when(key.expire_time())});
    }
  }
  const Markup none =
      empty_state("No keys in use", "Each period that is announced gets a key for each class.");
  return {"Keys", heading("Keys") + card("Token keys", table.or_else(none)) +
                      card("Certificates", certificate_table(request))};
}

}  // namespace pairgate::toll::console

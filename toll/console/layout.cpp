#include "console/layout.hpp"

#include <array>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "console/form.hpp"

namespace pairgate::toll::console {
namespace {

const char* class_of(Tone tone) {
  return std::array{"plain", "good", "busy", "warning", "bad"}.at(static_cast<std::size_t>(tone));
}

Response document(int status, const std::string& title, const Markup& body) {
  constexpr const char* head = R"(<link rel="stylesheet" href="/style.css">
<link rel="icon" href="/icon.svg">
)";
  return {status, html::document(head, printable(title) + " · Pairgate Toll", body)};
}

Markup brand() { return element("a", {{"class", "brand"}, {"href", "/"}}, "Pairgate Toll"); }

Response lone_page(int status, const char* title, const Markup& content) {
  return document(status, title,
                  tag("main", brand() + tag("div", tag("h1", title) + content, "card"), "lone"));
}

Markup navigation(std::string_view path) {
  constexpr auto sections = std::to_array<std::pair<std::string_view, const char*>>({
      {"/", "Overview"},
      {"/cases", "Cases"},
      {"/accounts", "Accounts"},
      {"/readers", "Readers"},
      {"/keys", "Keys"},
      {"/recovery", "Recovery"},
  });
  Markup links;
  for (const auto& [url, name] : sections) {
    // "/case" is in the section "/cases".
    const bool is_here = url == path || url == std::string(path) + 's';
    links += element(
        "a", {{"href", std::string(url)}, {"aria-current", is_here ? "page" : "false"}}, name);
  }
  return element("nav", {{"aria-label", "Sections"}}, links);
}

Markup labelled(const char* label, const char* name, const Markup& control) {
  return tag("div", element("label", {{"for", name}}, label) + control, "field");
}

}  // namespace

Markup written(std::string_view text) {
  std::string shown;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    shown += printable(trimmed(text.substr(0, end))) + '\n';
    text.remove_prefix(end + 1);
  }
  return tag("bdi", shown + printable(text));
}

Markup badge(Tone tone, const Markup& text) {
  return element("span", {{"class", std::string("badge ") + class_of(tone)}}, text);
}

Markup banner(Tone tone, const Markup& content) {
  return element("div",
                 {{"class", std::string("banner ") + class_of(tone)},
                  {"role", tone == Tone::bad ? "alert" : "status"}},
                 content);
}

Markup heading(const Markup& title, const Markup& aside) {
  return tag("div", tag("h1", title) + aside, "heading");
}

Markup card(const Markup& title, const Markup& content) {
  return tag("section", (title.empty() ? title : tag("h2", title)) + content, "card");
}

Markup tile(const char* name, const Markup& figure, const Markup& remark) {
  return tag("div", tag("dt", name) + tag("dd", figure, "figure") + tag("dd", remark), "card");
}

Markup empty_state(const char* title, const Markup& advice) {
  return tag("div", tag("strong", title) + tag("p", advice), "empty");
}

Markup hidden(const char* name, const std::string& value) {
  return element("input", {{"type", "hidden"}, {"name", name}, {"value", value}});
}

Markup text_field(const char* label, const char* name, const std::string& value) {
  return labelled(label, name,
                  element("input", {{"type", "search"},
                                    {"id", name},
                                    {"name", name},
                                    {"value", value},
                                    {"maxlength", "200"},
                                    {"autocomplete", "off"},
                                    {"spellcheck", "false"}}));
}

Markup choice(const char* label, const char* name, const std::string& chosen,
              std::span<const std::pair<std::string, std::string>> options) {
  Markup list;
  for (const auto& [value, text] : options) {
    list += value == chosen ? element("option", {{"value", value}, {"selected", ""}}, text)
                            : element("option", {{"value", value}}, text);
  }
  return labelled(label, name, element("select", {{"id", name}, {"name", name}}, list));
}

Markup filters(const char* path, const Markup& fields, const char* action) {
  return element("form", {{"class", "filters"}, {"action", path}}, fields + tag("button", action));
}

Markup pager(const std::string& first, const std::string& token, const std::string& next_token) {
  Markup links;
  if (!token.empty()) links += element("a", {{"class", "button"}, {"href", first}}, "First page");
  if (!next_token.empty()) {
    std::string page = url_of("", {{"page", next_token}});
    if (first.find('?') != std::string::npos) page.front() = '&';
    links +=
        element("a", {{"class", "button"}, {"rel", "next"}, {"href", first + page}}, "Next page");
  }
  if (links.empty()) return {};
  return element("nav", {{"class", "pager"}, {"aria-label", "Pages"}}, links);
}

Markup moment(std::int64_t time, const char* pattern) {
  return element("time", {{"datetime", utc_time(time, "%FT%TZ")}}, utc_time(time, pattern));
}

std::string length_text(std::int64_t seconds) {
  const std::uint64_t size = seconds < 0 ? -static_cast<std::uint64_t>(seconds) : seconds;
  if (size < 120) return std::to_string(size) + " s";
  if (size < 7200) return std::to_string(size / 60) + " min";
  return size < 172'800 ? counted(size / 3600, "hour") : counted(size / 86'400, "day");
}

std::string from_now(std::int64_t time, std::int64_t now) {
  if (time == now) return "just now";
  return time > now ? "in " + length_text(time - now) : length_text(now - time) + " ago";
}

std::string as_words(std::string name) {
  for (char& c : name) c = c == '_' ? ' ' : c;
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z') name[0] -= 'a' - 'A';
  return name;
}

Response console_page(const Page& page, std::string_view path, const std::string& form_token,
                      std::int64_t now) {
  const Markup sign_out = element("form", {{"method", "post"}, {"action", "/sign-out"}},
                                  hidden("token", form_token) + tag("button", "Sign out"));
  const Markup clock = now == 0 ? Markup() : " The server's clock reads " + moment(now) + ".";
  return document(page.status, page.title,
                  element("a", {{"class", "skip"}, {"href", "#content"}}, "Skip to the content") +
                      tag("header", tag("div", brand() + navigation(path) + sign_out)) +
                      element("main", {{"id", "content"}}, page.content) +
                      tag("footer", "All times are in UTC." + clock));
}

Response sign_in_page(int status, const std::string& next, const Markup& remark) {
  const Markup password = element("input", {{"type", "password"},
                                            {"id", "password"},
                                            {"name", "password"},
                                            {"autocomplete", "current-password"},
                                            {"required", ""},
                                            {"autofocus", ""}});
  const Markup form = element("form", {{"method", "post"}, {"action", "/sign-in"}},
                              hidden("next", next) + labelled("Password", "password", password) +
                                  tag("button", "Sign in", "primary"));
  const Markup hint =
      "The password is in " + tag("code", "console.password") + ", in the server's data folder.";
  return lone_page(status, "Sign in", remark + form + tag("p", hint, "soft"));
}

Response notice_page(int status, const char* title, const std::string& text) {
  return lone_page(status, title, tag("p", text));
}

Response style_sheet() {
  constexpr const char* style =
#include "style.css.inc"
      ;
  return {.body = style, .type = "text/css; charset=utf-8"};
}

Response icon() {
  return {.body = R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="7" fill="#2f6fde"/>
<path d="M7 25 13 7M25 25 19 7M16 9v2m0 4v3m0 4v3" stroke="#fff" stroke-width="2.4"
 stroke-linecap="round"/></svg>)",
          .type = "image/svg+xml"};
}

}  // namespace pairgate::toll::console

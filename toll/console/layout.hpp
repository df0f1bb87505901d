// The pieces that pages are made of. style.css gives them their look.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "html/layout.hpp"
#include "http/message.hpp"

namespace pairgate::toll::console {

using html::element;
using html::facts;
using html::link;
using html::Markup;
using html::Table;
using html::tag;
using http::Response;

// What a user wrote. It can neither hide characters nor turn the text round it.
Markup written(std::string_view text);

enum class Tone { plain, good, busy, warning, bad };

Markup badge(Tone tone, const Markup& text);
Markup banner(Tone tone, const Markup& content);
Markup heading(const Markup& title, const Markup& aside = {});
Markup card(const Markup& title, const Markup& content);
Markup tile(const char* name, const Markup& figure, const Markup& remark);
Markup empty_state(const char* title, const Markup& advice);

Markup hidden(const char* name, const std::string& value);
Markup text_field(const char* label, const char* name, const std::string& value);
// Each option is a value and its text.
Markup choice(const char* label, const char* name, const std::string& chosen,
              std::span<const std::pair<std::string, std::string>> options);
Markup filters(const char* path, const Markup& fields, const char* action);
// `first` is the list's address, with its filters.
Markup pager(const std::string& first, const std::string& token, const std::string& next_token);

// In UTC, by a pattern of strftime.
Markup moment(std::int64_t time, const char* pattern = "%F %R");
// Such as "40 s" or "3 days".
std::string length_text(std::int64_t seconds);
// Such as "in 3 days" or "40 s ago".
std::string from_now(std::int64_t time, std::int64_t now);
// "no_token" gives "No token".
std::string as_words(std::string name);

struct Page {
  std::string title;
  Markup content;
  int status = 200;
};

// For an operator who is signed in. `now` is the server's clock, or 0.
Response console_page(const Page& page, std::string_view path, const std::string& form_token,
                      std::int64_t now);
Response sign_in_page(int status, const std::string& next, const Markup& remark);
// For anyone.
Response notice_page(int status, const char* title, const std::string& text);
Response style_sheet();
Response icon();

inline Response redirect(std::string url) { return {303, {}, {{"Location", std::move(url)}}}; }

}  // namespace pairgate::toll::console

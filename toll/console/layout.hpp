// The pieces that pages are made of. style.css gives them their look.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "console/http.hpp"
#include "html/markup.hpp"

namespace pairgate::toll::console {

using html::element;
using html::Markup;

// With its class, if it has one.
Markup tag(const char* name, const Markup& content, const char* style = nullptr);
Markup link(const std::string& url, const Markup& content);
// What a user wrote. It can neither hide characters nor turn the text round it.
Markup written(std::string_view text);

enum class Tone { plain, good, busy, warning, bad };

Markup badge(Tone tone, const Markup& text);
Markup banner(Tone tone, const Markup& content);
Markup heading(const Markup& title, const Markup& aside = {});
Markup card(const Markup& title, const Markup& content);
Markup tile(const char* name, const Markup& figure, const Markup& remark);
Markup empty_state(const char* title, const Markup& advice);
Markup facts(std::initializer_list<std::pair<const char*, Markup>> items);

Markup hidden(const char* name, const std::string& value);
Markup text_field(const char* label, const char* name, const std::string& value);
// Each option is a value and its text.
Markup choice(const char* label, const char* name, const std::string& chosen,
              std::span<const std::pair<std::string, std::string>> options);
Markup filters(const char* path, const Markup& fields, const char* action);
// `first` is the list's address, with its filters.
Markup pager(const std::string& first, const std::string& token, const std::string& next_token);

// On a phone, each row becomes a block.
class Table {
 public:
  struct Column {
    std::string title;
    bool is_number = false;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}
  void add(const std::vector<Markup>& cells);
  Markup markup() const;
  Markup or_else(const Markup& nothing) const {
    return rows_.source().empty() ? nothing : markup();
  }

 private:
  std::vector<Column> columns_;
  Markup rows_;
};

// In UTC, by a pattern of strftime.
std::string time_text(std::int64_t time, const char* pattern = "%F %R");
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
Reply console_page(const Page& page, std::string_view path, const std::string& form_token,
                   std::int64_t now);
Reply sign_in_page(int status, const std::string& next, const Markup& remark);
// For anyone.
Reply notice_page(int status, const char* title, const std::string& text);
Reply style_sheet();
Reply icon();

}  // namespace pairgate::toll::console

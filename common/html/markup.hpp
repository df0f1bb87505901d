// HTML and SVG, in which text cannot be taken for markup.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace pairgate::html {

class Markup {
 public:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  Markup() = default;
  // Text, which is escaped.
  Markup(std::string_view text);
  Markup(const std::string& text) : Markup(std::string_view(text)) {}
  Markup(const char* text) : Markup(std::string_view(text)) {}

  friend Markup element(const char* name, Attributes attributes, const Markup& content);

  Markup& operator+=(const Markup& more) {
    source_ += more.source_;
    return *this;
  }
  friend Markup operator+(Markup first, const Markup& second) { return first += second; }

  bool empty() const { return source_.empty(); }
  const std::string& source() const { return source_; }

 private:
  std::string source_;
};

Markup element(const char* name, Markup::Attributes attributes, const Markup& content = {});
// With its class, if it has one.
Markup tag(const char* name, const Markup& content, const char* style = nullptr);
Markup link(const std::string& url, const Markup& content);

}  // namespace pairgate::html

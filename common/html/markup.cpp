#include "html/markup.hpp"

namespace pairgate::html {

Markup::Markup(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  for (const char c : text) {
    if (special.find(c) == std::string_view::npos) {
      source_ += c;
    } else {
      source_ += "&#" + std::to_string(int{c}) + ';';
    }
  }
}

Markup element(const char* name, Markup::Attributes attributes, const Markup& content) {
  Markup whole;
  std::string& out = whole.source_;
  out.append("<").append(name);
  for (const auto& [key, value] : attributes)
    out.append(" ").append(key).append("=\"").append(Markup(value).source_).append("\"");
  out.append(">").append(content.source_);
  // HTML gives this element no end tag.
  if (std::string_view(name) != "input") out.append("</").append(name).append(">");
  return whole;
}

Markup tag(const char* name, const Markup& content, const char* style) {
  return style ? element(name, {{"class", style}}, content) : element(name, {}, content);
}

Markup link(const std::string& url, const Markup& content) {
  return element("a", {{"href", url}}, content);
}

}  // namespace pairgate::html

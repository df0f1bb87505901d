#include "html/layout.hpp"
#include "html/plot.hpp"
#include "support/catch.hpp"
#include "support/thrown.hpp"

namespace pairgate::html {
namespace {

TEST_CASE("text stays text, wherever it is put") {
  const std::string text = "\"'><x>&";
  Table table({{text}, {text}});
  table.add({text, text});
  Plot plot;
  plot.y_tick(0, text);
  plot.x_label(0, text);
  plot.label_above(0, 0, text);
  plot.bar(text, {0, 0, text}, 1, 1);
  plot.curve(text, std::vector<Plot::Point>{{0, 0, text}});
  const std::string page =
      document("", text,
               link(text, text) + facts({{"name", text}}) + table.markup() + plot.markup(text) +
                   legend(text, std::vector<Series>{{text, text}}));
  CHECK_HAS(page, "&#34;&#39;&#62;&#60;x&#62;&#38;");
  CHECK(page.find("<x") == std::string::npos);
  CHECK(page.find('\'') == std::string::npos);
}

TEST_CASE("an axis covers its values and zero, in round steps") {
  CHECK(Axis(87).ticks() == std::vector<double>{0, 20, 40, 60, 80, 100});
  CHECK(Axis(12, -3).ticks() == std::vector<double>{-5, 0, 5, 10, 15});
  CHECK(Axis(2, 0, 1).ticks() == std::vector<double>{0, 1, 2});
  CHECK(Axis(12, -3).share(0) == 0.25);
  CHECK(Axis(0).share(0) == 0);
}

TEST_CASE("a plot's places run up from its bottom left corner") {
  Plot plot;
  plot.bar("a", {0.1, 0.75, ""}, 0.2, 0.75);
  plot.curve("b", std::vector<Plot::Point>{{0, 0, ""}, {1, 0.6, ""}});
  const std::string source = plot.markup("").source();
  CHECK_HAS(source, R"(x="10.000000%" y="25.000000%" width="20.000000%" height="75.000000%")");
  CHECK_HAS(source, R"(points="0.00,100.00 100.00,40.00 ")");
}

}  // namespace
}  // namespace pairgate::html

// The page's plots, as SVG that its style sheet colours.
#pragma once

#include <span>
#include <string>

#include "html/markup.hpp"
#include "load/result.hpp"

namespace pairgate::load {

using html::element;
using html::Markup;

// The CSS classes that give a step the same look in every plot.
std::string series_class(std::size_t step);

Markup throughput_plot(std::span<const Result> results);
Markup latency_plot(std::span<const Result> results);
Markup timeline_plot(std::span<const Result> results);

}  // namespace pairgate::load

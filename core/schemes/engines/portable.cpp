#include "kernels/portable.hpp"

#include "schemes/engines/kernel_engine.hpp"

namespace pairgate::schemes {

const Engine& portable_engine() { return kernel_engine<kernels::Portable<Curve>>("portable"); }

}  // namespace pairgate::schemes

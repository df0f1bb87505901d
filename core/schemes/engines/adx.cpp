#include "kernels/adx.hpp"

#include "schemes/engines/kernel_engine.hpp"

namespace pairgate::schemes {

const Engine& adx_engine() { return kernel_engine<kernels::Adx<Curve>>("adx"); }

}  // namespace pairgate::schemes

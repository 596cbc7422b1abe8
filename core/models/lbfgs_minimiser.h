#pragma once

#include <functional>
#include <span>
#include <vector>

namespace asnmf {

using Gradient = std::function<void(std::span<const double> point, std::span<double> gradient)>;

// Minimises a smooth convex function by L-BFGS, from 0 until the gradient is 10⁻⁵ of what it was there.
// `size` is a multiple of 16, as liblbfgs's vectorised builds ask.
std::vector<double> minimiseConvex(int size, const Gradient& gradientAt);

}  // namespace asnmf

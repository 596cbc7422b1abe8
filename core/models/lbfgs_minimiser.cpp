#include "core/models/lbfgs_minimiser.h"

#include <Eigen/Core>
#include <lbfgs.h>

#include <new>

namespace asnmf {
namespace {

using ConstVector = Eigen::Map<const Eigen::VectorXd>;

// The line search wants the function's values, but sums of float32 losses are noisier than the decrease near
// the minimum. So a step's change is taken as the trapezoid rule on the gradients at its ends, which gives
// the approximate Wolfe conditions of Hager and Zhang (2005).
struct LbfgsRun {
  static constexpr double kTolerance = 1e-5;

  const Gradient& gradientAt;
  // Of the latest accepted point.
  Eigen::VectorXd point = {};
  Eigen::VectorXd gradient = {};
  double value = 0;
  double firstGradientNorm = 0;

  static double evaluate(void* self, const double* x, double* g, int size, double /*step*/) {
    auto& run = *static_cast<LbfgsRun*>(self);
    run.gradientAt({x, x + size}, {g, g + size});
    if (run.point.size() == 0) {
      run.point = ConstVector(x, size);
      run.gradient = ConstVector(g, size);
      run.firstGradientNorm = run.gradient.norm();
    }
    return run.value + (run.gradient + ConstVector(g, size)).dot(ConstVector(x, size) - run.point) / 2;
  }

  // Any result but 0 ends the search.
  static int accept(void* self, const double* x, const double* g, double value, double /*pointNorm*/,
                    double gradientNorm, double /*step*/, int size, int /*iteration*/, int /*evaluations*/) {
    auto& run = *static_cast<LbfgsRun*>(self);
    run.point = ConstVector(x, size);
    run.gradient = ConstVector(g, size);
    run.value = value;
    return gradientNorm <= kTolerance * run.firstGradientNorm ? 1 : 0;
  }
};

}  // namespace

std::vector<double> minimiseConvex(int size, const Gradient& gradientAt) {
  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = 12;
  parameters.epsilon = 0;
  parameters.max_iterations = 200;
  parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  Eigen::VectorXd point = Eigen::VectorXd::Zero(size);
  LbfgsRun run{gradientAt};
  // A line search fails only where rounding is all that is left, so the last accepted point stands.
  if (lbfgs(size, point.data(), nullptr, LbfgsRun::evaluate, LbfgsRun::accept, &run, &parameters) ==
      LBFGSERR_OUTOFMEMORY)
    throw std::bad_alloc();
  return {run.point.begin(), run.point.end()};
}

}  // namespace asnmf

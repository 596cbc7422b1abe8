#pragma once

#include <vector>

#include "core/kernels/matrix.h"

namespace asnmf {

// Minimises Σ_a W_a (x_a − f_a·v)² + ridge ‖v‖² over v exactly, in double, where f_a are the rows of a fixed
// factor, W is 1 on the entries of x, and W is `weight` and x is 0 elsewhere. Use one solver a thread.
class ExactSolver {
 public:
  struct Solution {
    std::vector<double> coefficients;
    double minimum = 0;
  };

  // `gram` is the Gram matrix of the rows of `fixed` that count; with a weight of 0 it is not read.
  ExactSolver(const Matrix& fixed, const Matrix& gram, double weight);

  // Subtracts 2 term·v from the objective of later problems, whose `minimum` then means nothing.
  void setLinearTerm(std::span<const float> term) { linearTerm_.assign(term.begin(), term.end()); }

  Solution solve(SparseRow x, double ridge);
  // With v ≥ 0, by Lawson and Hanson's active-set method. `start` is a guess that only saves time.
  Solution solveNonNegative(SparseRow x, double ridge, const float* start = nullptr);

 private:
  void begin(SparseRow x, double ridge);
  const double* hessianRow(Index k);
  bool release(Index k);
  void bind(int position);
  void solveFree();
  void descendWithinBounds();
  Solution finish() const;

  const Matrix& fixed_;
  const Matrix& gram_;
  const double weight_;
  const int rank_;
  const int stride_;

  // The problem as vᵀAv − 2bᵀv + ‖x‖². Rows of A are formed when first needed.
  SparseRow x_;
  double ridge_ = 0;
  double squaredLength_ = 0;
  std::vector<double> linearTerm_;
  std::vector<double> b_;
  // Σ f_aᵀf_a over the entries of x, as an upper triangle. Only with a weight, whose part of A is float32
  // too.
  Matrix observedGram_;
  std::vector<double> hessian_;
  std::vector<bool> formed_;

  std::vector<double> v_;
  std::vector<Index> free_;       // The coordinates that are not held at 0.
  std::vector<double> cholesky_;  // R, by columns, with RᵀR = A on `free_`.
  std::vector<double> target_;    // The unconstrained minimiser on `free_`.
  std::vector<Index> listed_;
  std::vector<double> weights_;
};

}  // namespace asnmf

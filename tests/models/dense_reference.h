#pragma once

#include <Eigen/Core>

#include "core/models/model.h"

// The objective Σ W_ai [(x_ai − u_a·v_i)² + λ(‖u_a‖² + ‖v_i‖²)] and its solvers, entry by entry and in
// double. It shares no arithmetic with the kernels. Users and items without training data have W = 0.
namespace asnmf::test {

using Vector = std::vector<double>;
using Dense = std::vector<Vector>;

Dense denseOf(const Matrix& matrix);
Dense rowsOf(const Eigen::MatrixXd& matrix);
// Users × items, with a 1 for each training pair.
Eigen::MatrixXd onesOf(const TrainingData& data);
// One of `parts` equal runs of columns, multiplied by `scale`.
Dense partOf(const Matrix& matrix, int part, int parts, double scale = 1);
double dot(const Vector& a, const Vector& b);
// The largest difference of two entries, over the largest entry of `expected`.
double relativeError(const Dense& actual, const Dense& expected);

// The terms of the objective that one row v appears in, with the other factor fixed.
struct RowProblem {
  // `trained` has a row of entries for each row of `fixed`.
  RowProblem(SparseRow known, const SparseMatrix& trained, const Settings& settings);

  double ridge() const;
  double value(const Dense& fixed, const Vector& v) const;
  // Half the gradient is pushDown − pullUp.
  Vector pullUp(const Dense& fixed) const;
  Vector pushDown(const Dense& fixed, const Vector& v) const;
  // Under the sign constraint, the best of all 2^rank sets of free coordinates.
  Vector minimiser(const Dense& fixed, bool nonNegative) const;

  Vector x;
  Vector weights;
  double lambda;
  double sparsity;
  Vector target = {};  // What the ridge pulls towards; empty for 0.
};

struct DenseModel {
  DenseModel(const TrainingData& data, const Factors& fit);

  double objective() const;
  // The largest breach of the Karush–Kuhn–Tucker conditions, relative to the size of the gradient's terms.
  double distanceFromStationary(bool nonNegative) const;
  // Each of these moves the items and then the users.
  void multiplicativeStep();
  void coordinateStep(bool nonNegative);

  Dense users;
  Dense items;

 private:
  // From the present rows, as the centred ridge and the graph define them.
  void findTargets(std::vector<RowProblem>& problems, const Dense& rows) const;
  void moveEachRow(const std::function<void(const RowProblem&, const Dense& fixed, Vector& row)>& move);

  bool centred_;
  Dense graph_;  // γS; empty without the graph.
  std::vector<RowProblem> ofUsers_;
  std::vector<RowProblem> ofItems_;
};

}  // namespace asnmf::test

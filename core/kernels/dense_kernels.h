#pragma once

#include <span>

#include "core/kernels/matrix.h"

// Single-threaded pieces of dense algebra, in the best instruction set of the processor.
namespace asnmf::simd {

// The name of that instruction set.
const char* instructionSet();

// Adds vᵀv for each listed row v to `sum`, which has factors.stride() rows. Only the upper triangle is whole.
void addOuterProducts(const Matrix& factors, std::span<const Index> rows, Matrix& sum);

// Replaces each listed row v by v · square.
void multiplyRows(Matrix& factors, std::span<const Index> rows, const Matrix& square);

// One step of one-sided Jacobi: rotates row `pivot` of `matrix` against each later row to make the two
// orthogonal, and `basis` alike. `squares` holds the rows' squared lengths, and rows below `negligible`
// are left alone. Returns the largest squared cosine met.
float orthogonaliseAgainstLater(Matrix& matrix, Matrix& basis, int pivot, float* squares, float negligible);

// out += Σ weights[j] · (row indices[j]) in double, for rows of `stride` numbers, a multiple of 16.
void addRows(const float* first, int stride, std::span<const Index> indices, const double* weights,
             double* out);
void addRows(const double* first, int stride, std::span<const Index> indices, const double* weights,
             double* out);

}  // namespace asnmf::simd

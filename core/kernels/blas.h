#pragma once

#include <QSemaphore>

namespace asnmf {

// Hold one while calling LAPACK, or any of Eigen's products, solves and factorisations, which go to OpenBLAS.
// It waits until OpenBLAS can serve this thread, and keeps the work on it, so that the bits do not depend on
// the number of threads. Never ask for another or start a parallel loop while holding one. Throws Error.
[[nodiscard]] QSemaphoreReleaser blasTurn();

}  // namespace asnmf

#include "core/data/k_core.h"

#include <utility>

namespace asnmf {

KCore::KCore(const SparseMatrix& interactions, const RowRules& rules, const Progress& progress)
    : users_{rules.minPerUser}, items_{rules.minPerItem} {
  progress.check();
  const SparseMatrix byItem = interactions.transposed();
  users_.countDegrees(interactions);
  items_.countDegrees(byItem);
  while (!users_.leaving.empty() || !items_.leaving.empty()) {
    users_.takeLeavingFrom(items_, interactions, progress);
    items_.takeLeavingFrom(users_, byItem, progress);
  }
}

void KCore::Side::countDegrees(const SparseMatrix& neighbours) {
  for (Index node = 0; node < neighbours.rows(); ++node) {
    degrees.push_back(neighbours.row(node).size());
    if (!stays(node)) leaving.push_back(node);
  }
}

void KCore::Side::takeLeavingFrom(Side& other, const SparseMatrix& neighbours, const Progress& progress) {
  for (const Index node : std::exchange(leaving, {})) {
    progress.check();
    for (const Index neighbour : neighbours.row(node).indices) {
      if (other.degrees[neighbour]-- == other.minimum) other.leaving.push_back(neighbour);
    }
  }
}

}  // namespace asnmf

#pragma once

#include "core/base/progress.h"
#include "core/data/row_rules.h"
#include "core/data/sparse_matrix.h"

namespace asnmf {

// The users and items that are left when those with too few interactions are removed, again and again.
class KCore {
 public:
  KCore(const SparseMatrix& interactions, const RowRules& rules, const Progress& progress);

  bool holds(Index user, Index item) const { return users_.stays(user) && items_.stays(item); }

 private:
  struct Side {
    Index minimum = 0;
    std::vector<Index> degrees = {};
    std::vector<Index> leaving = {};

    bool stays(Index node) const { return degrees[node] >= minimum; }
    void countDegrees(const SparseMatrix& neighbours);
    void takeLeavingFrom(Side& other, const SparseMatrix& neighbours, const Progress& progress);
  };

  Side users_;
  Side items_;
};

}  // namespace asnmf

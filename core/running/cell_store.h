#pragma once

#include "core/base/cache.h"
#include "core/study/cell_result.h"
#include "core/study/fit_request.h"

namespace asnmf {

// Finished cells with their per-user scores: the recent ones in memory, and all of them in a folder once it
// has one, so that an interrupted run can resume. Safe to use from any thread.
class CellStore {
 public:
  explicit CellStore(Cache& memory) : memory_(memory) {}

  // Call it before any work. The folder is created with the first cell.
  void keepIn(const QString& folder);
  // Of the program, where the folder holds cells that this one does not use.
  QStringList otherVersions() const;
  // Removes the store's own files once the run's are written.
  void discardFolder();

  // Null when the cell was not finished, or was finished by another version of the program.
  std::shared_ptr<const CellResult> find(const CellRequest& request) const;
  std::shared_ptr<const CellResult> record(const CellRequest& request, CellResult result) const;

 private:
  QString pathOf(const CellRequest& request) const;

  Cache& memory_;
  QString folder_;
};

}  // namespace asnmf

#pragma once

#include "core/study/results.h"

namespace asnmf {

// A folder with one file for each finished cell of a run that is under way. Safe to use from any thread.
class Journal {
 public:
  // Creates the folder. Throws Error.
  explicit Journal(QString folder);

  // Nothing when the cell was not finished, or was finished by another version of the program.
  std::optional<CellResult> find(std::uint64_t fingerprint) const;
  void record(std::uint64_t fingerprint, const CellResult& result) const;

  // Removes the journal's own files once the run's are written.
  void discard() const;

 private:
  QString pathOf(std::uint64_t fingerprint) const;

  QString folder_;
};

}  // namespace asnmf

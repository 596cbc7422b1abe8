#pragma once

#include "core/base/csv.h"
#include "core/base/output_folder.h"
#include "core/study/document.h"

namespace asnmf {

// A folder that holds one study: its comparison, its stability, or both. What an earlier command wrote there
// stays where it is part of the same study, and is otherwise removed. Everything here throws Error.
class StudyFolder {
 public:
  enum class Part {
    Comparison,  // study.asnmf, the CSV files, every figure and table in every format, and report.pdf.
    Stability    // The same for stability alone, with stability.asnmf and stability-report.pdf.
  };

  // Locks the folder, and refuses at once where writing that part of `document` would destroy a file.
  StudyFolder(const QString& path, Part part, const Document& document,
              OutputFolder::Lock lock = OutputFolder::Lock::Exclusive);

  // For CellStore::keepIn().
  QString cellsPath() const { return folder_.filePath("unfinished"); }
  QString unfinishedPath() const;

  // Gives a dataset those of the folder's measurements that it lacks, also of an interrupted command.
  void lendMeasurements(Document& document, int index) const;
  void keepUnfinished(Document document, const MeasurementPlan& plan);

  // Returns notes on what was removed.
  QStringList write(const Document& document, const std::vector<DatasetPtr>& datasets = {},
                    CsvText ids = CsvText::Guarded, const Progress& progress = {});

 private:
  std::optional<Document> earlierStudy(const QString& name) const;
  std::optional<Document> earlierComparisonWith(const Document& measured) const;
  QStringList droppedMeasurements(const Document& written) const;

  OutputFolder folder_;
  Part part_;
  std::map<Part, Document> earlier_;
  std::optional<Document> unfinished_;
  bool keptUnfinished_ = false;
};

}  // namespace asnmf

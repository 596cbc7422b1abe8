#pragma once

#include "core/base/csv.h"
#include "core/base/output_folder.h"
#include "core/report/common/result_csv.h"
#include "core/running/result_folder.h"
#include "core/study/document.h"

namespace asnmf {

// A folder that holds one study: its comparison, its stability, or both; or its parts, in place of the
// comparison. What an earlier command wrote there is taken over where it is part of the same study, and is
// otherwise set aside. Everything here throws Error.
class StudyFolder {
 public:
  enum class Part {
    Comparison,  // study.asnmf, the CSV files, every figure and table in every format, and report.pdf.
    Stability    // The same for stability alone, with stability.asnmf and stability-report.pdf.
  };

  // Where each kind of file goes, with a closing slash. The study, the report and the references stay on top.
  struct Subfolders {
    QString figures;
    QString tables;
    QString data;
  };
  static inline const Subfolders kSorted{"figures/", "tables/", "data/"};

  // Locks the folder, and refuses at once where writing that part of `document` would destroy a file.
  StudyFolder(const QString& path, Part part, const Document& document,
              OutputFolder::Lock lock = OutputFolder::Lock::Exclusive, const Subfolders& subfolders = {});

  // Gives `document` those of the folder's results that it lacks, and from then on keeps each that it
  // records. Returns notes on what was taken, and on what was not.
  QStringList resume(Document& document) const;

  // Writes a study that says what is being measured, with the results so far. Returns notes.
  QStringList keepUnfinished(Document document, const MeasurementPlan& plan);
  QString unfinishedPath() const;

  // The content of predictions.csv, for write().
  void setPredictions(const QByteArray& content) { predictions_ = content; }
  // For timings.csv. write() adds its own time.
  void setRunTimes(const RunTimes& times) { runTimes_ = times; }

  // Returns notes on what was set aside.
  QStringList write(const Document& document, const std::vector<DatasetPtr>& datasets = {},
                    CsvText ids = CsvText::Guarded, const Progress& progress = {});

 private:
  std::optional<Document> earlierStudy(const QString& name) const;
  std::optional<Document> earlierComparisonWith(const Document& measured) const;
  OutputFolder::Earlier fateOfEarlier(const Document& written, const QList<Part>& parts) const;

  OutputFolder folder_;
  ResultFolder unfinished_;
  Part part_;
  Subfolders subfolders_;
  // By file name, with the hash of the content that was parsed.
  mutable QMap<QString, std::pair<std::uint64_t, std::optional<Document>>> earlierStudies_;
  QByteArray predictions_;
  std::optional<RunTimes> runTimes_;
  bool keptUnfinished_ = false;
};

}  // namespace asnmf

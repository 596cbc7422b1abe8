#include "ui/export/study_folder.h"

#include <QDir>

#include "core/base/files.h"
#include "core/report/result_csv.h"
#include "core/report/study_report.h"
#include "core/report/table_formats.h"
#include "core/study/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/export/report_pdf.h"

namespace asnmf {

void writeStudyFolder(const Document& document, const QString& folder) {
  createFolder(folder);
  saveStudy(document, QDir(folder).filePath("study.asnmf"));
  writeResultFiles(document, folder);
  const Report report = studyReport(document);
  for (const Report::Block& block : report.blocks) {
    if (const auto* figure = std::get_if<Figure>(&block))
      writeFigureFiles(*figure, document.view.style, folder);
    if (const auto* table = std::get_if<Table>(&block)) writeTableFiles(*table, folder);
  }
  writeReport(report, QDir(folder).filePath("report.pdf"));
}

}  // namespace asnmf

#include "ui/export/study_folder.h"

#include <QDir>

#include "core/base/files.h"
#include "core/report/result_csv.h"
#include "core/report/stability_report.h"
#include "core/report/study_report.h"
#include "core/report/table_formats.h"
#include "core/study/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/export/report_pdf.h"

namespace asnmf {
namespace {

void writeReportWithItsParts(const Report& report, const ExportStyle& style, const QString& folder,
                             const QString& name) {
  for (const Report::Block& block : report.blocks) {
    if (const auto* figure = std::get_if<Figure>(&block)) writeFigureFiles(*figure, style, folder);
    if (const auto* table = std::get_if<Table>(&block)) writeTableFiles(*table, folder);
  }
  writeReport(report, QDir(folder).filePath(name));
}

}  // namespace

void writeStudyFolder(const Document& document, const QString& folder) {
  createFolder(folder);
  saveStudy(document, QDir(folder).filePath("study.asnmf"));
  writeResultFiles(document, folder);
  writeStabilityCsv(document, folder);
  writeReportWithItsParts(studyReport(document), document.view.style, folder, "report.pdf");
}

void writeStabilityFolder(const Document& document, const QString& folder) {
  createFolder(folder);
  saveStudy(document, QDir(folder).filePath("stability.asnmf"));
  writeStabilityCsv(document, folder);
  writeReportWithItsParts(stabilityReport(document), document.view.style, folder, "stability-report.pdf");
}

}  // namespace asnmf

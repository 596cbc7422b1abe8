#include "ui/export/report_pdf.h"

#include <QBuffer>
#include <QPdfWriter>

#include <utility>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/version.h"
#include "core/report/figure_data.h"
#include "ui/charts/figure_drawing.h"
#include "ui/export/report_pages.h"
#include "ui/export/report_table.h"

namespace asnmf {
namespace {

constexpr double kBlockGap = 150;
constexpr double kFigureHeight = 2450;  // Two figures, their captions and a heading share a page.

class ReportLayout {
 public:
  explicit ReportLayout(const Report& report) {
    pages_.addText(report.title, reportFont(19, true), kReportInk, 1);
    pages_.skip(40);
    pages_.addText(report.subtitle, reportFont(10), kReportGrey);
    pages_.skip(80);
    pages_.add(12, [](QPainter& painter) {
      painter.fillRect(QRectF(0, 0, ReportPages::kWidth, 12), kReportAccent);
    });
    for (const Report::Block& block : report.blocks)
      std::visit([this](const auto& part) { add(part); }, block);
    start(0);
  }

  const ReportPages& pages() const { return pages_; }

 private:
  // A heading waits for the block that follows it, so that the two share a page.
  void add(const Heading& heading) { headings_ << heading.text; }

  void start(double height) {
    const QFont font = reportFont(12.5, true);
    pages_.skip(headings_.isEmpty() ? kBlockGap : 1.5 * kBlockGap);
    for (const QString& heading : headings_)
      height += 1.1 * TextBlock(heading, font, ReportPages::kWidth).height() + 70;
    if (height > 0) pages_.require(height);
    for (const QString& heading : std::exchange(headings_, {})) {
      pages_.addText(heading, font, kReportAccent);
      pages_.skip(70);
    }
  }

  void add(const Paragraph& paragraph) {
    pages_.skip(headings_.isEmpty() ? -kBlockGap / 3 : 0);
    start(420);
    pages_.addText(paragraph.text, reportFont(9), kReportInk, 1.18);
  }

  void add(const Table& table) {
    const ReportTable printed(table, ++tables_);
    start(printed.leadingHeight());
    printed.addTo(pages_);
  }

  void add(const Figure& given) {
    const Figure figure = stampedIfStale(given);
    FigureDrawing::Options options{
        .size = {ReportPages::kWidth, kFigureHeight}, .textSize = 75, .smallestTextSize = 75};
    FigureDrawing drawing(figure, {}, options);
    // A figure with many names gets more height before it gets smaller text.
    while (drawing.layout().fit != FigureLayout::Fit::Good &&
           options.size.height() < ReportPages::kHeight * 0.7) {
      options.size.rheight() += 500;
      if (options.size.height() >= ReportPages::kHeight * 0.7) options.smallestTextSize = 40;
      drawing = FigureDrawing(figure, {}, options);
    }
    const QString caption =
        QString("Figure %1. %2")
            .arg(QString::number(++figures_), figure.caption.isEmpty() ? figure.title : figure.caption);
    start(options.size.height() + 60 + 1.1 * TextBlock(caption, reportFont(8), ReportPages::kWidth).height());
    pages_.add(options.size.height(), [drawing](QPainter& painter) { drawing.paint(painter); });
    pages_.skip(60);
    pages_.addText(caption, reportFont(8), kReportInk);
    pages_.skip(40);
  }

  ReportPages pages_;
  QStringList headings_;
  int figures_ = 0;
  int tables_ = 0;
};

void paintFooter(QPainter& painter, qsizetype page, qsizetype count) {
  const double top = ReportPages::kHeight + 220;
  const TextBlock number(QString("Page %1 of %2").arg(page + 1).arg(count), reportFont(7.5));
  painter.setPen(kReportGrey);
  TextBlock(QString("asnmf ") + programVersion(), reportFont(7.5)).draw(painter, {0, top});
  number.draw(painter, {ReportPages::kWidth - number.width(), top});
}

}  // namespace

void writeReport(const Report& report, const QString& path) {
  const ReportLayout layout(report);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(72 * ReportPages::kUnitsInPoint);
  writer.setPageSize(QPageSize(QPageSize::A4));
  writer.setPageMargins({});
  writer.setTitle(report.title);
  writer.setCreator(QString("asnmf ") + programVersion());
  QPainter painter;
  if (!painter.begin(&writer)) throw Error("The report could not be drawn.");
  painter.translate(ReportPages::kMargin, ReportPages::kMargin);
  for (qsizetype page = 0; page < layout.pages().count(); ++page) {
    if (page > 0) writer.newPage();
    layout.pages().paint(painter, page);
    paintFooter(painter, page, layout.pages().count());
  }
  painter.end();
  writeFileAtomically(path, buffer.data());
}

}  // namespace asnmf

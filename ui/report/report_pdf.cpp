#include "ui/report/report_pdf.h"

#include <QBuffer>
#include <QPdfWriter>

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/version.h"
#include "core/figures/figure_data.h"
#include "ui/charts/figure_drawing.h"
#include "ui/charts/series_layout.h"
#include "ui/report/report_pages.h"
#include "ui/report/report_table.h"

namespace asnmf {
namespace {

constexpr double kBlockGap = 150;
constexpr double kFigureHeight = 1850;
constexpr double kLineBandHeight = 300;
constexpr double kDotRowHeight = 125;
constexpr double kDotFrameHeight = 450;
constexpr double kLeastFigureShare = 0.76;  // A somewhat lower figure is better than a gap in the page.
constexpr double kCaptionGap = 70;
constexpr double kHeadingGap = 70;

double usualHeight(const Figure& figure) {
  if (figure.dotPlot)
    return std::clamp(kDotFrameHeight + kDotRowHeight * figure.dotPlot->rows.size(), 900.0,
                      ReportPages::kHeight / 2);
  return kFigureHeight + (hasLineBand(figure) ? kLineBandHeight : 0);
}

// A figure with its caption, made lower if that lets both fit into `room`.
struct ReportFigure {
  ReportFigure(const Figure& given, int number, double room)
      : caption{.text = captionOf(given),
                .font = proseFont(8),
                .label = QString("Figure %1.").arg(number),
                .justified = true} {
    Figure figure = stampedIfStale(given);
    figure.title = figure.subtitle = QString();  // The caption holds both.
    const auto fitsAt = [&](double tried) {
      height = tried;
      const bool tallest = height >= ReportPages::kHeight * 0.7;
      drawing.emplace(figure, ChartTheme(),
                      FigureDrawing::Options{.size = {ReportPages::kWidth, height},
                                             .textSize = 75,
                                             .smallestTextSize = tallest ? 40.0 : 75.0});
      return tallest || drawing->layout().fit == FigureLayout::Fit::Good;
    };
    const double usual = usualHeight(figure);
    const double left = room - kCaptionGap - caption.height() - 1;
    if (left < usual && left >= usual * kLeastFigureShare && fitsAt(left) && !drawing->layout().valuesLeftOut)
      return;
    // A figure with many names gets more height before it gets smaller text.
    for (int step = 0; !fitsAt(usual + 250 * step);) ++step;
  }

  double heightWithCaption() const { return height + kCaptionGap + caption.height(); }

  ReportPages::Text caption;
  std::optional<FigureDrawing> drawing;
  double height = 0;
};

ReportPages::Text proseOf(const Paragraph& paragraph) {
  return {.text = paragraph.text, .font = proseFont(9), .justified = true};
}

class ReportLayout {
 public:
  explicit ReportLayout(const Report& report) {
    pages_.addText({report.title, reportFont(17, true)});
    pages_.skip(40);
    pages_.addText({report.subtitle, reportFont(10), kReportGrey});
    pages_.skip(80);
    pages_.add(12, [](QPainter& painter) {
      painter.fillRect(QRectF(0, 0, ReportPages::kWidth, 12), kReportAccent);
    });
    for (auto block = report.blocks.begin(); block != report.blocks.end();) {
      // What follows a figure or table that must wait for the next page fills the rest of this one.
      const Report::Block& waiting = *block++;
      const bool floats = std::holds_alternative<Figure>(waiting) || std::holds_alternative<Table>(waiting);
      if (floats && !fitsThisPage(waiting)) {
        while (block != report.blocks.end() && block->index() != waiting.index() && fitsThisPage(*block))
          add(*block++);
      }
      add(waiting);
    }
    if (!headings_.empty()) start(0);
  }

  const ReportPages& pages() const { return pages_; }

 private:
  void add(const Report::Block& block) {
    std::visit([this](const auto& part) { add(part); }, block);
  }

  // False for a heading, so that a float never moves into the next section.
  bool fitsThisPage(const Report::Block& block) const {
    const double room = pages_.room() - leadIn();
    if (const auto* figure = std::get_if<Figure>(&block))
      return ReportFigure(*figure, figures_ + 1, room).heightWithCaption() <= room;
    if (const auto* table = std::get_if<Table>(&block))
      return ReportTable(*table, tables_ + 1).leadingHeight() <= room;
    const auto* paragraph = std::get_if<Paragraph>(&block);
    return paragraph != nullptr && proseOf(*paragraph).height() <= room;
  }

  // A heading waits for the block that follows it, so that the two share a page.
  void add(const Heading& heading) {
    headings_.push_back({heading.text, reportFont(12, true), kReportAccent, QString::number(++sections_)});
  }

  // What the next block's gap and headings take.
  double leadIn() const {
    double height = headings_.empty() ? kBlockGap : 1.5 * kBlockGap;
    for (const ReportPages::Text& heading : headings_) height += heading.height() + kHeadingGap;
    return height;
  }

  void start(double height) {
    pages_.require(leadIn() + height);
    pages_.skip(headings_.empty() ? kBlockGap : 1.5 * kBlockGap);
    for (const ReportPages::Text& heading : std::exchange(headings_, {})) {
      pages_.addText(heading);
      pages_.skip(kHeadingGap);
    }
  }

  void add(const Paragraph& paragraph) {
    const ReportPages::Text text = proseOf(paragraph);
    pages_.skip(headings_.empty() ? -kBlockGap / 3 : 0);
    start(std::min(text.height(), 380.0));
    pages_.addText(text);
  }

  void add(const References& references) {
    for (bool first = true; const QString& entry : references.entries) {
      const ReportPages::Text text{.text = entry, .font = proseFont(7.5), .hangingIndent = 160};
      if (std::exchange(first, false)) start(text.height());
      pages_.addText(text);
      pages_.skip(25);
    }
  }

  void add(const Table& table) {
    const ReportTable printed(table, ++tables_);
    start(printed.leadingHeight());
    printed.addTo(pages_);
  }

  void add(const Figure& figure) {
    const ReportFigure printed(figure, ++figures_, pages_.room() - leadIn());
    start(printed.heightWithCaption());
    pages_.add(printed.height, [drawing = *printed.drawing](QPainter& painter) { drawing.paint(painter); });
    pages_.skip(kCaptionGap);
    pages_.addText(printed.caption);
    pages_.skip(40);
  }

  ReportPages pages_;
  std::vector<ReportPages::Text> headings_;
  int sections_ = 0;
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

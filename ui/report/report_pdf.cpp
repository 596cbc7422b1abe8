#include "ui/report/report_pdf.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextFrame>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/version.h"
#include "core/figures/figure_data.h"
#include "ui/charts/figure_drawing.h"
#include "ui/charts/plot_layouts.h"
#include "ui/report/report_html.h"

namespace asnmf {
namespace {

// A4, in tenths of a point.
constexpr QRectF kPage(0, 0, 5950, 8420);
constexpr QRectF kTextArea(600, 600, kReportWidth, 7100);

constexpr double kBlockGap = 150;
constexpr double kLeastFigureShare = 0.76;  // A somewhat lower figure is better than a gap in the page.
constexpr double kCaptionGap = 70;

// Pages on which `html` starts `offset` below the top of the text area.
std::shared_ptr<QTextDocument> typeset(const QString& html, double offset = 0,
                                       const QSizeF& page = kPage.size()) {
  auto text = std::make_shared<QTextDocument>();
  text->setDefaultFont(scalableFont(ChartTheme().family, 75));
  text->setDefaultStyleSheet(reportStyleSheet());
  text->setUseDesignMetrics(true);
  text->setHtml(ruleHtml(1 + offset) + html + ruleHtml(1));
  QTextFrameFormat margins;
  margins.setMargin(kTextArea.top());
  margins.setBottomMargin(kPage.bottom() - kTextArea.bottom());
  text->rootFrame()->setFrameFormat(margins);
  text->setPageSize(page);
  return text;
}

double endOf(const QTextDocument& text) {
  return text.documentLayout()->blockBoundingRect(text.lastBlock()).top() - kTextArea.top();
}

double heightOf(const QString& html) {
  return endOf(*typeset(html, 0, {kPage.width(), -1}));
}

// Text, or a figure with its caption.
struct Piece {
  QString html;
  double gap = kBlockGap;
  double leadingHeight = heightOf(html);  // What must fit on the page where it starts.
  QString continuation = {};              // Heads any further pages.
  std::optional<FigureDrawing> drawing = {};
  double drawingHeight = 0;
};

double usualHeight(const Figure& figure) {
  if (figure.dotPlot)
    return std::clamp(450 + 125.0 * figure.dotPlot->rows.size(), 900.0, kTextArea.height() / 2);
  return hasLineBand(figure) ? 2150 : 1850;
}

// The figure is made lower if that lets it and its caption fit into `room`.
Piece figurePiece(const Figure& given, int number, double room) {
  Piece piece{ruleHtml(kCaptionGap) +
              paragraphHtml("caption", captionOf(given), QString("Figure %1.").arg(number))};
  Figure figure = stampedIfStale(given);
  figure.title = figure.subtitle = QString();  // The caption holds both.
  const auto fitsAt = [&](double height, bool needsValues) {
    const bool tallest = height >= kTextArea.height() * 0.7;
    const FigureDrawing drawing(
        figure, ChartTheme(),
        {.size = {kReportWidth, height}, .textSize = 75, .smallestTextSize = tallest ? 40.0 : 75.0});
    piece.drawing = drawing;
    piece.drawingHeight = height;
    return (tallest || drawing.layout().fit == FigureLayout::Fit::Good) &&
           !(needsValues && drawing.layout().valuesLeftOut);
  };
  const double usual = usualHeight(figure);
  const double left = room - piece.leadingHeight - 1;
  if (left >= usual || left < usual * kLeastFigureShare || !fitsAt(left, true)) {
    // A figure with many names gets more height before it gets smaller text.
    for (int step = 0; !fitsAt(usual + 250 * step, false);) ++step;
  }
  piece.leadingHeight += piece.drawingHeight;
  return piece;
}

class ReportLayout {
 public:
  explicit ReportLayout(const Report& report) {
    place({paragraphHtml("title", report.title) + paragraphHtml("subtitle", report.subtitle) +
           ruleHtml(12, "#005A8F")});
    for (auto block = report.blocks.begin(); block != report.blocks.end();) {
      // What follows a figure or table that must wait for the next page fills the rest of this one.
      const Report::Block& waiting = *block++;
      const bool floats = std::holds_alternative<Figure>(waiting) || std::holds_alternative<Table>(waiting);
      if (floats && add(waiting, Where::OnThisPage)) continue;
      while (floats && block != report.blocks.end() && block->index() != waiting.index() &&
             add(*block, Where::OnThisPage))
        ++block;
      add(waiting, Where::Anywhere);
    }
    if (!headings_.isEmpty()) place({});
  }

  int pageCount() const { return page_ + 1; }

  void paint(QPainter& painter, int page) const {
    for (const auto& [piece, text, firstPage, top] : placed_) {
      if (page < firstPage || page >= firstPage + text->pageCount()) continue;
      QAbstractTextDocumentLayout::PaintContext context;
      context.clip = kPage.translated(0, (page - firstPage) * kPage.height());
      context.palette.setColor(QPalette::Text, 0x1A1A1A);
      painter.save();
      painter.translate(-context.clip.topLeft());
      text->documentLayout()->draw(&painter, context);
      painter.translate(kTextArea.left(), kTextArea.top() + top);
      if (piece.drawing) piece.drawing->paint(painter);
      painter.restore();
      if (page > firstPage) paintInMargin(painter, -140, Qt::AlignLeft, piece.continuation);
    }
    const double footer = kTextArea.height() + 220;
    paintInMargin(painter, footer, Qt::AlignLeft, QString("asnmf ") + programVersion());
    paintInMargin(painter, footer, Qt::AlignRight, QString("Page %1 of %2").arg(page + 1).arg(pageCount()));
  }

 private:
  enum class Where { OnThisPage, Anywhere };

  struct Placed {
    Piece piece;
    std::shared_ptr<QTextDocument> text;
    int firstPage;
    double top;
  };

  static void paintInMargin(QPainter& painter, double top, Qt::Alignment alignment, const QString& text) {
    painter.setFont(scalableFont(ChartTheme().family, 75));
    painter.setPen(QColor(0x5A5A5A));
    painter.drawText(kTextArea.translated(0, top), static_cast<int>(alignment), text);
  }

  // A heading never fills a page, so that a float stays in its section.
  bool add(const Report::Block& block, Where where) {
    if (const auto* heading = std::get_if<Heading>(&block); heading != nullptr && where == Where::Anywhere)
      headings_ += paragraphHtml("heading", heading->text, QString::number(++sections_));
    const std::vector<Piece> pieces = piecesOf(block);
    if (where == Where::OnThisPage && (pieces.empty() || pieces[0].leadingHeight > roomAfter(pieces[0].gap)))
      return false;
    for (const Piece& piece : pieces) place(piece);
    figures_ += std::holds_alternative<Figure>(block) ? 1 : 0;
    tables_ += std::holds_alternative<Table>(block) ? 1 : 0;
    return true;
  }

  std::vector<Piece> piecesOf(const Report::Block& block) const {
    std::vector<Piece> pieces;
    if (const auto* figure = std::get_if<Figure>(&block)) {
      pieces.push_back(figurePiece(*figure, figures_ + 1, roomAfter(kBlockGap)));
    } else if (const auto* table = std::get_if<Table>(&block)) {
      for (const QString& html : tableHtml(*table, QString("Table %1.").arg(tables_ + 1))) {
        Piece part{.html = html, .continuation = QString("Table %1 (continued)").arg(tables_ + 1)};
        if (part.leadingHeight > kTextArea.height() * 0.4) part.leadingHeight = 1000;
        pieces.push_back(part);
      }
    } else if (const auto* paragraph = std::get_if<Paragraph>(&block)) {
      // Only a long paragraph is divided, and not so that its first or last line stands alone.
      Piece text{paragraphHtml("prose", paragraph->text), 100};
      if (text.leadingHeight > roomAfter(text.gap) + 130)
        text.leadingHeight = std::min(text.leadingHeight, 380.0);
      pieces.push_back(text);
    } else if (const auto* references = std::get_if<References>(&block)) {
      for (const QString& entry : references->entries)
        pieces.push_back({paragraphHtml("reference", entry), 25});
    }
    return pieces;
  }

  // Headings wait for the piece that follows them, so that they share its page.
  double roomAfter(double gap) const {
    return kTextArea.height() - used_ - (headings_.isEmpty() ? gap : 1.5 * kBlockGap + heightOf(headings_)) -
           10;
  }

  void place(const Piece& piece) {
    if (used_ > 0 && piece.leadingHeight > roomAfter(piece.gap)) {
      ++page_;
      used_ = 0;
    }
    if (used_ > 0) used_ += headings_.isEmpty() ? piece.gap : 1.5 * kBlockGap;
    const auto append = [this](const Piece& next) {
      placed_.push_back({next, typeset(next.html, used_ + next.drawingHeight), page_, used_});
      const double end = endOf(*placed_.back().text);
      page_ += static_cast<int>(end / kPage.height());
      used_ = std::fmod(end, kPage.height());
    };
    if (!headings_.isEmpty()) append({std::exchange(headings_, {})});
    append(piece);
  }

  std::vector<Placed> placed_;
  int page_ = 0;
  double used_ = 0;  // Of that page's text area.
  QString headings_;
  int sections_ = 0;
  int figures_ = 0;
  int tables_ = 0;
};

}  // namespace

void writeReport(const Report& report, const QString& path) {
  const ReportLayout layout(report);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(720);
  writer.setPageSize(QPageSize(QPageSize::A4));
  writer.setPageMargins({});
  writer.setTitle(report.title);
  writer.setCreator(QString("asnmf ") + programVersion());
  QPainter painter;
  if (!painter.begin(&writer)) throw Error("The report could not be drawn.");
  for (int page = 0; page < layout.pageCount(); ++page) {
    if (page > 0) writer.newPage();
    layout.paint(painter, page);
  }
  painter.end();
  writeFileAtomically(path, buffer.data());
}

}  // namespace asnmf

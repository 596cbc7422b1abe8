#pragma once

#include <QColor>
#include <QPainter>

#include <functional>
#include <vector>

#include "ui/charts/text_block.h"

namespace asnmf {

QFont reportFont(double points, bool bold = false);
QFont proseFont(double points);

inline constexpr QColor kReportInk(0x1A, 0x1A, 0x1A);
inline constexpr QColor kReportGrey(0x5A, 0x5A, 0x5A);
inline constexpr QColor kReportAccent(0x00, 0x5A, 0x8F);

// A4 pages that fill from the top. Drawing is recorded and done later, when the number of pages is known.
// Lengths are in tenths of a point, because font sizes are whole numbers.
class ReportPages {
 public:
  using Drawing = std::function<void(QPainter&)>;

  static constexpr double kUnitsInPoint = 10;
  static constexpr double kPageWidth = 5950;
  static constexpr double kPageHeight = 8420;
  static constexpr double kMargin = 600;
  static constexpr double kWidth = kPageWidth - 2 * kMargin;
  static constexpr double kHeight = kPageHeight - 2 * kMargin - 120;

  // Starts a new page unless this one has the room, or is empty.
  void require(double height);
  double room() const { return kHeight - used_; }
  // Vanishes at the top of a page.
  void skip(double height);

  // `drawing` starts at the origin.
  void add(double height, Drawing drawing);

  struct Text {
    QString text;
    QFont font;
    QColor colour = kReportInk;
    QString label = {};  // In bold, with the text indented beside it.
    bool justified = false;
    double lineSpacing = 1.1;
    double hangingIndent = 0;  // Of every line but the first.

    double indent() const;
    double height() const;
  };
  // May break between any two lines.
  void addText(const Text& text);

  qsizetype count() const { return std::ssize(pages_); }
  // With the origin at the top left of the text area.
  void paint(QPainter& painter, qsizetype page) const;

 private:
  struct Placed {
    double top;
    Drawing drawing;
  };

  std::vector<std::vector<Placed>> pages_ = {{}};
  double used_ = 0;
};

}  // namespace asnmf

#pragma once

#include <QObject>

#include <functional>

#include "core/study/view.h"
#include "ui/charts/figure_file.h"

namespace asnmf {

// A figure or a slide, and the edits that an open export dialog has made so far. They start as
// ExportPreferences has them.
class FigureDraft : public QObject {
  Q_OBJECT

 public:
  explicit FigureDraft(Sheet sheet);

  // Without the user's titles. Part 0 is the sheet's own figure, and its panels follow.
  const Figure& original(int part = 0) const {
    return part == 0 ? original_.figure : original_.panels[part - 1];
  }
  int parts() const { return 1 + static_cast<int>(original_.panels.size()); }
  bool isSlide() const { return parts() > 1; }
  void setOriginal(const Sheet& sheet);

  const View& edits() const { return edits_; }
  void edit(const std::function<void(View&)>& change);
  // Calls `show` now and after every change, for as long as `owner` lives.
  void follow(const QObject* owner, const std::function<void()>& show);

  // What would be saved now. A font that is not installed gives way to the usual one.
  Figure figure(int part = 0) const;
  Sheet sheet() const;
  ExportStyle style() const;

  // Of the figure's models. Those that it does not show keep their places.
  void setOrder(const QStringList& shown);
  void resetColoursAndOrder();

 Q_SIGNALS:
  void changed();

 private:
  View editsToApply() const;

  Sheet original_;
  View edits_;
};

}  // namespace asnmf

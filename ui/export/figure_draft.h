#pragma once

#include <QObject>

#include <functional>

#include "core/study/view.h"

namespace asnmf {

// A figure, and the edits that an open export dialog has made so far. They start as ExportPreferences has
// them.
class FigureDraft : public QObject {
  Q_OBJECT

 public:
  explicit FigureDraft(Figure figure);

  // Without the user's titles.
  const Figure& original() const { return original_; }
  void setOriginal(const Figure& figure);

  const View& edits() const { return edits_; }
  void edit(const std::function<void(View&)>& change);
  // Calls `show` now and after every change, for as long as `owner` lives.
  void follow(const QObject* owner, const std::function<void()>& show);

  // What would be saved now. A font that is not installed gives way to the usual one.
  Figure figure() const;
  ExportStyle style() const;

  // Of the figure's models. Those that it does not show keep their places.
  void setOrder(const QStringList& shown);
  void resetColoursAndOrder();

 Q_SIGNALS:
  void changed();

 private:
  Figure original_;
  View edits_;
};

}  // namespace asnmf

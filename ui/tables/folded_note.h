#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace asnmf {

// Plain text of which two lines show, with a button for the rest when there is more. Hidden while empty.
class FoldedNote : public QWidget {
 public:
  explicit FoldedNote(QWidget* parent = nullptr);

  void setText(const QString& text);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void fold();

  QLabel* label_;
  QToolButton* more_;
};

}  // namespace asnmf

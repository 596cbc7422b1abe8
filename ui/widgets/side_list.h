#pragma once

#include <QListWidget>

namespace asnmf {

// The pages of a dialog, listed at its side under headings.
class SideList : public QListWidget {
 public:
  SideList();

  // A heading stands above the first of the neighbouring entries that share it.
  QListWidgetItem* addEntry(const QString& heading, const QString& text);
  // Counted without the headings.
  int currentEntry() const { return currentIndex().data(kEntryRole).toInt(); }

 private:
  static constexpr int kEntryRole = Qt::UserRole;
  static constexpr int kHeadingRole = Qt::UserRole + 1;
};

}  // namespace asnmf

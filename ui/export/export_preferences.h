#pragma once

#include <QMap>
#include <QObject>
#include <QString>

#include "core/report/figure.h"

namespace asnmf {

// What the user last chose in the export dialog. A study saves and restores it.
class ExportPreferences : public QObject {
  Q_OBJECT

 public:
  static ExportPreferences& instance();

  const ExportStyle& style() const { return style_; }
  void setStyle(const ExportStyle& style);

  // Edited titles, by Figure::name. An empty one leaves its figure without a title.
  const QMap<QString, QString>& titles() const { return titles_; }
  void setTitles(const QMap<QString, QString>& titles);
  void setTitle(const QString& figureName, const QString& title);
  void resetTitle(const QString& figureName);

  Figure withEditedTitle(Figure figure) const;

 Q_SIGNALS:
  void changed();

 private:
  ExportStyle style_;
  QMap<QString, QString> titles_;
};

}  // namespace asnmf

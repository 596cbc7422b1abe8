#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QTextEdit>

#include <array>

#include "core/figures/table.h"
#include "ui/export/figure_view.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/empty_page.h"
#include "ui/widgets/how_to_read.h"

namespace asnmf {

// An answer above the charts that it rests on, which a link swaps for any details. Or an EmptyPage.
class AnswerPage : public QStackedWidget {
 public:
  struct Content {
    QString answer;               // Its first sentence is the headline.
    std::vector<Figure> figures;  // Up to three. Those without data are left out.
    QStringList details = {};     // Paragraphs.
    Table table = {};
    QStringList hints = {};  // By figure, in place of subtitles that would all be alike.

    bool hasCharts() const;
  };

  // `name` is the object name of the headline and of the first chart.
  AnswerPage(const QString& name, std::function<Explanations()> explain);

  void setContent(const Content& content);
  // As EmptyPage::say(), in place of the content.
  void say(const QString& sentence, const QString& buttonText = {}, std::function<void()> action = {});
  // Before "How to read this".
  void addLink(QWidget* link);

 private:
  void showDetails(bool wanted);

  QLabel* headline_;
  QLabel* rest_;
  QBoxLayout* links_;
  QPushButton* swap_;
  std::array<FigureView*, 3> charts_;
  QTextEdit* text_;
  QStringList paragraphs_;  // What it shows.
  TableView* table_;
  QWidget* chartPane_;
  QWidget* detailPane_;
  EmptyPage* empty_;
};

}  // namespace asnmf

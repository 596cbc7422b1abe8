#include "ui/export/figure_view.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <QTextDocumentFragment>
#include <QToolTip>

#include "tests/support/test_main.h"
#include "tests/ui_charts/sample_figures.h"

namespace asnmf {

class FigureViewTest : public QObject {
  Q_OBJECT

  static std::optional<QPoint> findColour(QWidget& view, const QColor& colour) {
    const QImage image = view.grab().toImage();
    const int y = image.height() * 2 / 3;
    for (int x = 0; x < image.width(); ++x) {
      if (image.pixelColor(x, y) == colour) return QPoint(x + 2, y) / image.devicePixelRatio();
    }
    return {};
  }

 private Q_SLOTS:
  void hoveringABarGivesItsValueAsPlainText() {
    FigureView view;
    view.setFigure(test::barFigure(test::kHostileNames));
    view.show();
    QVERIFY(QTest::qWaitForWindowExposed(&view));
    const std::optional<QPoint> bar = findColour(view, QColor("#0072B2"));
    QVERIFY(bar);
    QTest::mouseMove(view.windowHandle(), *bar);
    QTRY_COMPARE(QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText(),
                 "<b>x\nTraining rate: 60%\nSampled HR@10: 0.8000\nInterval: 0.7800 to 0.8200");
  }

  // QChartView crashes on a press over no item (QTBUG-118669).
  void pressingAnywhereAtAnySizeChangesNothing() {
    FigureView view;
    view.show();
    for (const Figure& figure : {Figure{}, test::barFigure(), test::heatMapFigure()}) {
      view.setFigure(figure);
      for (const QSize size : {QSize(1, 1), QSize(90, 400), QSize(480, 330)}) {
        view.resize(size);
        const QImage before = view.grab().toImage();
        QTest::mouseClick(&view, Qt::LeftButton, {}, {1, 1});
        QTest::mouseDClick(&view, Qt::LeftButton, {}, view.rect().center());
        QCOMPARE(view.grab().toImage(), before);
      }
    }
  }

  void followsTheFigureAndThePalette() {
    FigureView view;
    view.resize(view.sizeHint());
    QVERIFY(!findColour(view, QColor("#E69F00")));
    view.setFigure(test::barFigure());
    QVERIFY(findColour(view, QColor("#E69F00")));
    QPalette dark(QColor(50, 50, 50));
    dark.setColor(QPalette::Base, QColor(30, 31, 32));
    view.setPalette(dark);
    QCOMPARE(view.grab().toImage().pixelColor(6, 6), QColor(30, 31, 32));
  }

  void anEmptyFigureShowsThePlaceholderAndCannotBeExported() {
    FigureView view;
    view.show();
    const QImage blank = view.grab().toImage();
    view.setPlaceholder("Open a file");
    QVERIFY(view.grab().toImage() != blank);
    QVERIFY(!view.actions().first()->isEnabled());
    view.setFigure(test::barFigure());
    QVERIFY(view.actions().first()->isEnabled());
  }

  void copiesABitmapAndVectors() {
    FigureView view;
    view.setFigure(test::barFigure());
    view.actions().last()->trigger();
    QCOMPARE(QApplication::clipboard()->image().size(), QSize(1890, 1063));
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("AS-NMF"));
  }
};

ASNMF_REGISTER_TEST(FigureViewTest)

}  // namespace asnmf

#include "figure_view_test.moc"

#include "ui/charts/scale.h"

#include <rapidcheck.h>

#include <cmath>

#include "tests/support/test_main.h"

namespace asnmf {

class ScaleTest : public QObject {
  Q_OBJECT

  static Scale scaleOf(const std::vector<double>& values, bool logarithmic, double length) {
    Extent extent{.logarithmic = logarithmic};
    for (const double value : values) extent.add(value);
    return Scale::covering(extent, 0, length, 20, Scale::Ends::OnTicks);
  }

  static QStringList labelsOf(const Scale& scale) {
    QStringList labels;
    for (const Tick& tick : scale.ticks) labels << tick.label;
    labels.removeAll("");
    return labels;
  }

 private Q_SLOTS:
  void aShareIsNotLabelledPastOne() {
    for (const double top : {0.9, 1.0, 1.02}) {
      QCOMPARE(labelsOf(scaleOf({0, top}, false, 120)).join(' '), "0 0.2 0.4 0.6 0.8 1.0");
    }
  }

  void countsGetWholeLabels() { QCOMPARE(labelsOf(scaleOf({0, 2}, false, 200)).join(' '), "0 1 2"); }

  void aLevelLineGetsDecadesAroundIt() {
    QCOMPARE(labelsOf(scaleOf({2.75e6}, true, 50)).join(' '), "10⁶ 10⁷");
    QCOMPARE(labelsOf(scaleOf({1e-3}, true, 50)).join(' '), "10⁻⁴ 10⁻³ 10⁻²");
  }

  void valuesWithoutALogarithmAreIgnored() {
    QCOMPARE(labelsOf(scaleOf({0, -1, NAN, INFINITY, 20, 300}, true, 50)).join(' '), "10¹ 10² 10³");
    QVERIFY(scaleOf({0, NAN}, true, 50).ticks.empty());
  }

  void anyValuesLieInsideDistinctLabels() {
    QVERIFY(rc::check([](bool logarithmic) {
      const double first = *rc::gen::inRange(1, 1000) * std::pow(10.0, *rc::gen::inRange(-250, 250));
      const double second =
          first * *rc::gen::element(1.0, 1 + 1e-12, 1.0001, 1.5, 40.0, 1e30, -1.0, -1e-3, 0.0);
      const Scale scale = scaleOf({first, second}, logarithmic, *rc::gen::inRange(30, 900));
      const double placed = logarithmic ? std::log10(first) : first;
      const double slack = (scale.high - scale.low) * 1e-6;
      RC_ASSERT(placed >= scale.low - slack && placed <= scale.high + slack);
      QStringList labels = labelsOf(scale);
      RC_ASSERT(labels.size() >= 2);
      RC_ASSERT(labels.removeDuplicates() == 0);
    }));
  }
};

ASNMF_REGISTER_TEST(ScaleTest)

}  // namespace asnmf

#include "scale_test.moc"

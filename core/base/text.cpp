#include "core/base/text.h"

#include <QLocale>

#include <cmath>

namespace asnmf {
namespace {

QString joinWith(const char* lastSeparator, const QStringList& words) {
  if (words.size() < 2) return words.join("");
  return words.first(words.size() - 1).join(", ") + lastSeparator + words.last();
}

}  // namespace

QString formatCount(std::int64_t count) {
  return QLocale(QLocale::English).toString(static_cast<qlonglong>(count));
}

QString formatCount(std::int64_t count, const QString& noun) {
  return formatCount(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QString formatNumber(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return QString::number(value);
  // Rounding first lets 999.9 count as a number of four digits.
  const QStringList parts = QString::number(value, 'e', digits - 1).split('e');
  const int exponent = parts[1].toInt();
  if (exponent >= -4 && exponent < 5) {
    return QLocale(QLocale::English).toString(value, 'f', std::max(0, digits - 1 - exponent));
  }
  return parts[0] + "×" + formatPowerOfTen(exponent);
}

QString formatPowerOfTen(int exponent) {
  QString text = "10";
  for (const QChar c : QString::number(exponent)) text += c == '-' ? u'⁻' : u"⁰¹²³⁴⁵⁶⁷⁸⁹"[c.digitValue()];
  return text;
}

QString formatBytes(double bytes) {
  return QLocale(QLocale::English)
      .formattedDataSize(static_cast<qint64>(std::min(bytes, 9e18)), 1, QLocale::DataSizeSIFormat);
}

double roundToDigits(double value, int digits) {
  return QString::number(value, 'g', digits).toDouble();
}

QString formatExact(double value) {
  return QString::number(value, 'g', QLocale::FloatingPointShortest);
}

QString joinWithAnd(const QStringList& words) {
  return joinWith(" and ", words);
}

QString joinWithOr(const QStringList& words) {
  return joinWith(" or ", words);
}

QString capitalised(const QString& text) {
  return text.left(1).toUpper() + text.mid(1);
}

}  // namespace asnmf

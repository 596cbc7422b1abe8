#include "core/base/formula_guard.h"

#include <QRegularExpression>

namespace asnmf {

// It looks past leading apostrophes, so that text which already has one gets another and restoring is exact.
bool needsApostrophe(QStringView text) {
  while (text.startsWith(u'\'')) text = text.sliced(1);
  if (text.startsWith(u'\t') || text.startsWith(u'\r')) return true;
  const QStringView visible = text.trimmed();
  if (visible.isEmpty() || !QStringView(u"=+-@").contains(visible.front())) return false;
  static const QRegularExpression negativeNumber(R"(\A-[0-9]+(\.[0-9]+)?\z)");
  return !negativeNumber.match(text.toString()).hasMatch();
}

QString neutraliseFormula(const QString& text) {
  return needsApostrophe(text) ? u'\'' + text : text;
}

QString restoreCsvText(const QString& cell) {
  return cell.startsWith(u'\'') && needsApostrophe(cell) ? cell.sliced(1) : cell;
}

}  // namespace asnmf

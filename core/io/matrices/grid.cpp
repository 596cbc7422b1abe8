#include "core/io/matrices/grid.h"

#include <QHash>
#include <QRegularExpression>

#include "core/base/formula_guard.h"
#include "core/base/text.h"
#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

// Returns how many it had to tell apart.
int makeNamesDistinct(QStringList& names, Index count) {
  names.resize(count);
  QHash<QString, int> uses;
  int repeats = 0;
  for (Index index = 0; index < count; ++index) {
    const QString plain = names[index].isEmpty() ? QString::number(index + 1) : names[index];
    names[index] = plain;
    // The numbered name may be taken too.
    while (uses.contains(names[index]))
      names[index] = QString("%1 (%2)").arg(plain, QString::number(++uses[plain]));
    uses[names[index]] = 1;
    repeats += names[index] == plain ? 0 : 1;
  }
  return repeats;
}

// One of the words, by itself or before a number, a capital or a separator.
QRegularExpression startingWith(const QString& words) {
  return QRegularExpression("^(?i:(" + words + ")s?)($|[^a-z]|id$|name$)");
}

}  // namespace

DataMatrix Grid::take(Samples samples) {
  DataMatrix matrix = std::move(byRow);
  if (samples == Samples::Columns) {
    matrix.values = matrix.values.transposed();
    matrix.missing = matrix.missing.transposed();
    std::swap(matrix.samples, matrix.features);
    std::swap(matrix.labels, columnLabels);
  }
  if (!columnLabels.isEmpty()) notes << "The features' labels are left out.";
  const int repeats = makeNamesDistinct(matrix.samples, matrix.sampleCount()) +
                      makeNamesDistinct(matrix.features, matrix.featureCount());
  if (repeats > 0) notes << QString("A number is added to %1.").arg(formatCount(repeats, "repeated name"));
  return matrix;
}

QString nameInCell(std::string_view cell) {
  return restoreCsvText(QString::fromStdString(canonicalId(cell)));
}

QString labelInCell(std::string_view cell) {
  return meansMissing(cell) && cell != "None" ? QString()
                                              : nameInCell(isNumber(cell) ? withoutPointZero(cell) : cell);
}

bool namesLabels(const QString& name) {
  static const QRegularExpression words("(?i)^(labels?|class|class[ _]?label|target)$");
  return name.contains(words);
}

bool namesSample(const QString& name) {
  static const QRegularExpression words = startingWith(
      "sample|patient|subject|specimen|tumou?r|donor|cell|barcode|image|img|file|doc|document|spectrum|obs|"
      "observation|case|user|tcga|gsm|srr");
  static const QRegularExpression numbered(R"((?i)^s_?\d+$)");
  return name.contains(words) || name.contains(numbered);
}

bool namesFeature(const QString& name) {
  static const QRegularExpression words = startingWith(
      "feature|feat|variable|var|gene|symbol|entrez|probe|probeset|transcript|protein|peptide|"
      "metabolite|otu|asv|taxon|mutation|context|channel|wavelength|wavenumber|frequency|band|m/z|"
      "peak|term|word|pixel|item");
  // Also substitutions such as A[C>T]G, and the ids of Ensembl and Affymetrix.
  static const QRegularExpression coded(R"(^[fFgG]_?\d+$|[ACGT]>[ACGT]|^ENS[A-Z]*[GT]\d|_at$)");
  return name.contains(words) || name.contains(coded);
}

}  // namespace asnmf

#include "core/figures/figure_latex.h"

#include <QHash>

#include "core/figures/figure_data.h"
#include "core/figures/latex_text.h"

namespace asnmf {
namespace {

constexpr double kWidestColumnMm = 90;

// Escapes such as \% print a character; in a file's name they would be looked for as written.
QString latexFileName(const QString& name) {
  static const QHash<QChar, QString> special{
      {'%', "percent"}, {'#', "hash"}, {'~', "tilde"}, {'{', "left_brace"}, {'}', "right_brace"}};
  QString text;
  for (const QChar c : name) {
    if (special.contains(c)) {
      text += QString("\\csname c_%1_str\\endcsname ").arg(special[c]);
    } else {
      text += c == ' ' && text.endsWith(' ') ? QString("\\space ") : QString(c);  // TeX skips a second space.
    }
  }
  return text;
}

}  // namespace

QByteArray toLatex(const Figure& figure, const ExportStyle& style, const QString& stem) {
  const QString environment = style.widthMm > kWidestColumnMm ? "{figure*}" : "{figure}";
  const QString text =
      "% Needs \\usepackage{graphicx}, and \\graphicspath if the PDF is not beside the main file.\n\\begin" +
      environment + "[!t]\n  \\centering\n  " +
      latexWithinLine("    \\includegraphics{" + latexFileName(stem) + ".pdf}") + "\n  \\caption{" +
      latexText(captionOf(figure)) + "}\n  \\label{fig:" + latexLabel(stem) + "}\n\\end" + environment + '\n';
  return text.toUtf8();
}

}  // namespace asnmf

#include <QHash>
#include <QRegularExpression>

#include <algorithm>

#include "core/report/table_formats.h"

namespace asnmf {
namespace {

constexpr qsizetype kRowsInOneFloat = 38;  // A float cannot break across pages.
constexpr qsizetype kLongCell = 45;        // Characters above which a cell wraps.
constexpr qsizetype kColumnWidth = 56;     // Characters that one column of a two-column paper holds.
constexpr qsizetype kHeadingLine = 14;     // Characters after which a heading starts a new line.

// Only what LaTeX's default fonts hold, so that the table compiles under any preamble.
const QHash<QChar, QString>& latexSymbols() {
  static const QHash<QChar, QString> symbols = [] {
    QHash<QChar, QString> table;
    const auto add = [&](const QString& characters, const QString& commands, const QString& pattern) {
      const QStringList names = commands.split(' ');
      for (qsizetype i = 0; i < characters.size(); ++i) table[characters[i]] = pattern.arg(names.at(i));
    };
    add("#%&_{}", "# % & _ { }", "\\%1");
    add("[]*", "[ ] *", "{%1}");  // After a row's \\ these would be read as its arguments.
    add("\\<>|~^`", "textbackslash textless textgreater textbar textasciitilde textasciicircum `", "\\%1{}");
    add("ßæÆœŒøØłŁı¡¿…", "ss ae AE oe OE o O l L i textexclamdown textquestiondown ldots", "\\%1{}");
    add("–—‘’“”ðÐđĐþÞ", "-- --- ` ' `` '' d D d D th Th", "{%1}");
    add("\"$", "\\char34 \\char36", "\\texttt{%1}");
    add("αβγδεζηθικλμµνξπρςστυφχψω",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho varsigma "
        "sigma tau upsilon varphi chi psi omega",
        "$\\%1$");
    add("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega", "$\\%1$");
    add("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "A B E Z H I K M N O P T X o", "%1");
    add("±×÷·•‖√†‡§¶£≤≥≠≈∞→←↑↓∘∈¬«»′∑",
        "pm times div cdot bullet | surd dagger ddagger mathsection mathparagraph mathsterling leq geq neq "
        "approx infty rightarrow leftarrow uparrow downarrow circ in neg ll gg prime Sigma",
        "$\\%1$");
    add("−°⁄", "- ^\\circ /", "$%1$");
    add("©®¢¥¤¦€", "(c) (R) c JPY CUR / EUR", "%1");
    table[QChar::Nbsp] = "~";
    table[QChar::SoftHyphen] = "\\-";
    return table;
  }();
  return symbols;
}

QString latexText(const QString& text);

// A character that Unicode defines through others: an accented letter, a superscript, a fraction.
QString latexComposite(char32_t character) {
  const QString parts = QChar::decomposition(character);
  const QChar::Decomposition kind = QChar::decompositionTag(character);
  if (kind == QChar::Super) return "\\textsuperscript{" + latexText(parts) + '}';
  if (kind == QChar::Sub) return "\\textsubscript{" + latexText(parts) + '}';
  const qsizetype accent =
      QStringView(u"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327")
          .indexOf(parts.back());
  const QString base = latexText(parts.chopped(1));
  if (accent >= 0 && parts.front().script() != QChar::Script_Greek && !base.contains("U+")) {
    return QString("\\%1{%2}").arg(QString(QChar("`'^~=u.\"rHvdc"[accent])), base);
  }
  return parts.back().isMark() ? base : latexText(parts);
}

QString latexText(const QString& text) {
  QString result;
  for (const char32_t character : text.normalized(QString::NormalizationForm_C).toUcs4()) {
    const QChar unit = QChar::requiresSurrogates(character) ? QChar() : QChar(character);
    if (latexSymbols().contains(unit)) {
      result += latexSymbols()[unit];
    } else if (QChar::isSpace(character) || !QChar::isPrint(character)) {
      result += ' ';
    } else if (character < 128) {
      if (unit == '-' && result.endsWith('-')) result += "{}";  // Two hyphens would become a dash.
      result += unit;
    } else if (!QChar::decomposition(character).isEmpty()) {
      result += latexComposite(character);
    } else {
      // pdflatex stops at a character that it has no font for; the Unicode engines can be given one.
      result += "{\\ifdefined\\Umathchar " + QString::fromUcs4(&character, 1) + "\\else[U+" +
                QString::number(character, 16).toUpper().rightJustified(4, '0') + "]\\fi}";
    }
  }
  return result;
}

QString latexCell(const TableCell& cell) {
  QString text = latexText(cell.text);
  if (cell.number && text.startsWith('-')) text.replace(0, 1, "$-$");
  if (cell.bold) text = "\\textbf{\\boldmath " + text + '}';
  if (cell.stale) text = "\\textit{" + text + '}';
  if (cell.text.size() > kLongCell) text = "\\parbox[t]{0.45\\linewidth}{\\raggedright " + text + "\\strut}";
  if (cell.mark.isEmpty()) return text;
  // A number's mark hangs in the margin, which keeps the digits of a column aligned.
  const QString mark = "\\textsuperscript{" + latexText(cell.mark) + '}';
  return text + (cell.number ? "\\rlap{" + mark + '}' : mark);
}

QString latexHeading(const QString& heading, bool numeric) {
  QStringList lines;
  for (const QString& word : heading.simplified().split(' ')) {
    if (lines.isEmpty() || lines.last().size() + word.size() >= kHeadingLine) {
      lines << word;
    } else {
      lines.last() += ' ' + word;
    }
  }
  for (QString& line : lines) line = latexText(line);
  if (lines.size() == 1) return lines.first();
  return QString("\\begin{tabular}[b]{@{}%1@{}}%2\\end{tabular}")
      .arg(numeric ? "r" : "l", lines.join("\\\\"));
}

// In characters, with two between columns.
qsizetype naturalWidth(const Table& table) {
  qsizetype total = 0;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    qsizetype widest = std::min(table.columns[column].size(), kHeadingLine);
    for (qsizetype row = 0; row < std::ssize(table.rows); ++row)
      widest = std::max(widest, cellAt(table, row, column).text.size());
    total += widest + 2;
  }
  return total;
}

QString latexTabular(const Table& table, qsizetype firstRow, qsizetype endRow) {
  QString columns;
  QStringList headings;
  for (qsizetype column = 0; column < table.columns.size(); ++column) {
    columns += isNumericColumn(table, column) ? 'r' : 'l';
    headings << latexHeading(table.columns[column], columns.endsWith('r'));
  }
  QString text = "  \\begin{tabular}{" + (columns.isEmpty() ? "l" : columns) + "}\n    \\toprule\n    " +
                 headings.join(" & ") + " \\\\\n    \\midrule\n";
  for (qsizetype row = firstRow; row < endRow; ++row) {
    if (row > firstRow && hasRuleAbove(table, row)) text += "    \\midrule\n";
    QStringList cells;
    for (qsizetype column = 0; column < headings.size(); ++column)
      cells << latexCell(cellAt(table, row, column));
    // The rules of booktabs take an argument in round brackets.
    text += (cells.value(0).startsWith('(') ? "    {}" : "    ") + cells.join(" & ") + " \\\\\n";
  }
  return text + "    \\bottomrule\n  \\end{tabular}";
}

}  // namespace

QByteArray toLatex(const Table& table) {
  static const QRegularExpression unfitForLabel("[^A-Za-z0-9]+");
  const qsizetype rows = std::ssize(table.rows);
  const QString note = latexText(printedNote(table));
  // table* spans a page of two columns, and is an ordinary table on a page of one.
  const QString environment = naturalWidth(table) > kColumnWidth ? "{table*}" : "{table}";
  QString text = "% Needs \\usepackage{booktabs,graphicx}.\n";
  for (qsizetype first = 0; first == 0 || first < rows; first += kRowsInOneFloat) {
    // The limit on floats that wait for a page would otherwise stop a very long table.
    if (first > 0) text += "\\clearpage\n\\addtocounter{table}{-1}\n";
    text += "\\begin" + environment + "[htbp]\n  \\centering\n  \\caption{" + latexText(table.title);
    text += first > 0 ? QString(" (continued)}\n")
                      : "}\n  \\label{tab:" + QString(table.name).replace(unfitForLabel, "-") + "}\n";
    text += "  \\smallskip\n  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n";
    text += latexTabular(table, first, std::min(rows, first + kRowsInOneFloat)) + "}\n";
    if (!note.isEmpty()) text += "  \\par\\smallskip\n  \\parbox{\\linewidth}{\\footnotesize " + note + "}\n";
    text += "\\end" + environment + '\n';
  }
  return text.toUtf8();
}

}  // namespace asnmf

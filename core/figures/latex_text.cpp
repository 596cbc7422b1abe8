#include "core/figures/latex_text.h"

#include <QHash>
#include <QRegularExpression>

namespace asnmf {
namespace {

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

}  // namespace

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

QString latexWithinLine(const QString& content) {
  return "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n" + content + '}';
}

QString latexLabel(const QString& name) {
  QString label;
  for (const QChar c : name) {
    const bool isSafe = c.unicode() < 128 && (c.isLetterOrNumber() || QStringView(u"-_.").contains(c));
    label += isSafe     ? QString(c)
             : c == ' ' ? QString("+")
                        : QString("/%1").arg(static_cast<int>(c.unicode()), 4, 16, QChar('0'));
  }
  return label;
}

}  // namespace asnmf

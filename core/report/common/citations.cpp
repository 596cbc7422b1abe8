#include "core/report/common/citations.h"

#include <QRegularExpression>

#include "core/base/text.h"
#include "core/figures/latex_text.h"

namespace asnmf {
namespace {

QStringList authorsOf(const CitedWork& work) {
  return QString(work.authors).split("; ");
}

QString shortAuthors(const CitedWork& work) {
  QStringList names = authorsOf(work);
  for (QString& name : names) name = name.section(',', 0, 0);
  return names.size() > 2 ? names.first() + " et al." : joinWithAnd(names);
}

// Works that would be cited alike get a letter. It does not depend on what else a report cites, so that the
// text and the list agree.
QString letteredYear(const CitedWork& work) {
  QList<const CitedWork*> alike;
  for (const CitedWork& other : citedWorks()) {
    if (shortAuthors(other) == shortAuthors(work) && QString(other.year) == work.year) alike << &other;
  }
  return work.year +
         (alike.size() > 1 ? QString(QChar(static_cast<char16_t>('a' + alike.indexOf(&work)))) : QString());
}

QString referenceTo(const CitedWork& work) {
  QStringList names = authorsOf(work);
  for (QString& name : names) name = name.section(", ", 1) + ' ' + name.section(", ", 0, 0);
  const auto part = [](const char* pattern, const char* field) {
    return field == nullptr ? QString() : QString(pattern).arg(field);
  };
  const char* stop = QString(work.title).endsWith('?') ? "" : ".";
  return QString("%1 (%2). %3%4 ").arg(joinWithAnd(names), letteredYear(work), work.title, stop) +
         part("%1", work.journal) + part("In %1", work.proceedings) + part(" %1", work.volume) +
         part("(%1)", work.number) + part(", %1", work.pages) + '.' +
         (work.doi != nullptr ? part(" doi:%1", work.doi) : part(" arXiv:%1", work.arxiv));
}

// BibTeX's styles put a title in lower case, except for what stands in braces.
QString withCapitalsKept(QString title) {
  static const QRegularExpression name(R"(\b(\w+[A-Z]\w*|N|Bayesian|Markov)\b)");
  return title.replace(name, "{\\1}");
}

QString bibtexEntry(const CitedWork& work) {
  // BibTeX sorts and shortens a name rightly only if each accent is a group of its own.
  static const QRegularExpression accent(R"((\\\W\{\w\}))");
  QStringList fields;
  const auto add = [&](const QString& name, const QString& value) {
    if (!value.isEmpty()) fields << "  " + name + " = {" + value + '}';
  };
  add("author", latexText(authorsOf(work).join(" and ")).replace(accent, "{\\1}"));
  add("title", withCapitalsKept(latexText(work.title)));
  add("journal", latexText(work.journal));
  add("booktitle", latexText(work.proceedings));
  add("volume", work.volume);
  add("number", work.number);
  add("pages", QString(work.pages).replace("–", "--"));
  add("year", work.year);
  add("doi", work.doi);
  add("eprint", work.arxiv);
  if (work.arxiv != nullptr) add("archiveprefix", "arXiv");
  return QString("@%1{%2,\n%3\n}\n")
      .arg(work.journal != nullptr ? "article" : "inproceedings", work.key, fields.join(",\n"));
}

QStringList describeWorks(const QStringList& keys, QString (*describe)(const CitedWork&)) {
  QStringList texts;
  for (const CitedWork& work : citedWorks()) {
    if (keys.contains(work.key)) texts << describe(work);
  }
  return texts;
}

}  // namespace

QStringList citationKeysOf(const QString& subject) {
  QStringList keys;
  for (const CitedWork& work : citedWorks()) {
    if (QString(work.subjects).split(' ').contains(subject)) keys << work.key;
  }
  return keys;
}

QString citeInText(const QStringList& keys) {
  const QStringList works = describeWorks(
      keys, [](const CitedWork& work) -> QString { return shortAuthors(work) + ' ' + letteredYear(work); });
  return works.isEmpty() ? QString() : '(' + works.join("; ") + ')';
}

QStringList referenceList(const QStringList& keys) {
  return describeWorks(keys, referenceTo);
}

QByteArray toBibtex(const QStringList& keys) {
  return describeWorks(keys, bibtexEntry).join('\n').toUtf8();
}

}  // namespace asnmf

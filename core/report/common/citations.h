#pragma once

#include <QByteArray>
#include <QStringList>

#include <span>

namespace asnmf {

// A subject is a built-in model's or a metric's command-line name, a benchmark's key or name, or one of the
// topics ease-sparse, sampled (the protocol), sampled-caution (that it can reorder models), holm and betting.
// Empty for any other.
QStringList citationKeysOf(const QString& subject);

// These take each work once, by author and year, and pass over a key that they do not know.
QString citeInText(const QStringList& keys);         // (Hu et al. 2008; Steck 2019a), or nothing.
QStringList referenceList(const QStringList& keys);  // Plain text.
QByteArray toBibtex(const QStringList& keys);

// A field is null where the work has none, or where no source confirmed it.
struct CitedWork {
  const char* key = nullptr;
  const char* subjects = nullptr;  // Separated by spaces.
  const char* authors = nullptr;   // "Family, Given; Family, Given"
  const char* year = nullptr;
  const char* title = nullptr;
  const char* journal = nullptr;  // Either this or the proceedings.
  const char* proceedings = nullptr;
  const char* volume = nullptr;
  const char* number = nullptr;
  const char* pages = nullptr;
  const char* doi = nullptr;
  const char* arxiv = nullptr;
};

// In the order of a reference list.
std::span<const CitedWork> citedWorks();

}  // namespace asnmf

#pragma once

#include <QByteArray>
#include <QStringList>

namespace asnmf {

// A subject is a built-in model's or a metric's command-line name, a benchmark's key or name, or one of the
// topics ease-sparse, sampled (the protocol), sampled-caution (that it can reorder models), holm and betting.
// Empty for any other.
QStringList citationKeysOf(const QString& subject);

// These take each work once, by author and year, and pass over a key that they do not know.
QString citeInText(const QStringList& keys);         // (Hu et al. 2008; Steck 2019a), or nothing.
QStringList referenceList(const QStringList& keys);  // Plain text.
QByteArray toBibtex(const QStringList& keys);

}  // namespace asnmf

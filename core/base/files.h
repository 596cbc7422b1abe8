#pragma once

#include <QByteArray>
#include <QIODevice>
#include <QString>

#include <functional>

namespace asnmf {

// The only way that the program writes a file: afterwards `path` holds all of the new content, or Error is
// thrown and it holds all of the old.
void writeFileAtomically(const QString& path, const std::function<void(QIODevice&)>& write);
void writeFileAtomically(const QString& path, const QByteArray& content);

// `parent`/`name`, numbered if that is taken.
QString unusedPath(const QString& parent, const QString& name);

// These throw Error.
QByteArray readWholeFile(const QString& path);
void createFolder(const QString& path);

// Of its content; `otherwise` when it cannot be read.
std::uint64_t hashOfFile(const QString& path, std::uint64_t otherwise = 0);

}  // namespace asnmf

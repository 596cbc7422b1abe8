#pragma once

#include <QByteArray>
#include <QIODevice>
#include <QString>

#include <functional>
#include <optional>

class QDir;

namespace asnmf {

// A study may be replaced by its successor, even though it was read. Nothing else that was read may.
enum class FileKind { Other, Study };

bool isStudyPath(const QString& path);

// Every reader calls this, so that the file is never written over, under any of its names.
void protectInput(const QString& path, FileKind kind = FileKind::Other);
// What the file was read as, if it was.
std::optional<FileKind> inputKind(const QString& path);
// Throws Error when content of this kind would destroy an input or a study.
void requireReplaceable(const QString& path, FileKind content = FileKind::Other);

// The only way that the program writes a file: afterwards `path` holds all of the new content, or Error is
// thrown and it holds all of the old. A pipe or a device is written to as it is.
void writeFileAtomically(const QString& path, const std::function<void(QIODevice&)>& write,
                         FileKind kind = FileKind::Other);
void writeFileAtomically(const QString& path, const QByteArray& content, FileKind kind = FileKind::Other);
// The same for a file outside an OutputFolder. Unless the file in its place is just what this last wrote
// there, a copy of it is kept beside it. Returns a sentence that says where, or nothing.
QString writeKeepingOthers(const QString& path, const std::function<void(QIODevice&)>& write);
void writeToStandardOutput(const std::function<void(QIODevice&)>& write);

// `parent`/`name`, numbered if that is taken.
QString unusedPath(const QString& parent, const QString& name);

// "earlier-N", with the lowest N that no entry of the folder is called or starts with.
QString unusedEarlierName(const QDir& folder);

// These throw Error.
QByteArray readWholeFile(const QString& path);
void createFolder(const QString& path);

// Of its content; `otherwise` when it cannot be read.
std::uint64_t hashOfFile(const QString& path, std::uint64_t otherwise = 0);

}  // namespace asnmf

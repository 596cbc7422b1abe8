#pragma once

#include <QFile>
#include <QStringList>

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/progress.h"

namespace asnmf {

// A file or folder on disk, a file inside archives, or some files of a folder or archive that are one table.
struct Input {
  QString path;
  QStringList members = {};  // From the outermost archive inwards.
  QStringList parts = {};    // The files of a table that is stored in parts, each a child() of this input.
  QString tableName = {};    // The file name that stands for those parts.

  QString fileName() const;
  // For messages: the file's name and that of its archive.
  QString label() const;
  // What this folder or archive holds under `name`.
  Input child(const QString& name) const;
};

// The files in a folder or archive; nothing for any other input.
std::optional<QStringList> listMembers(const Input& input, const Progress& progress);

struct StoredFile {
  QString name;  // Its path within the folder or archive.
  std::int64_t bytes = 0;
  std::function<QByteArray()> read;
};
using FileVisitor = std::function<bool(const StoredFile&)>;
// Visits the files below a folder or in an archive in one pass, while `visit` gives true. Any other file
// stands for itself.
void forEachFile(const QString& path, const Progress& progress, const FileVisitor& visit);

// The bytes of an input, unpacked as they are read. Throws Error or Stopped.
class ByteStream {
 public:
  ByteStream(Input input, Progress progress);
  ~ByteStream();

  // Valid until the next call; empty at the end.
  std::string_view read();

  // Whether the bytes are other than those of the file on disk.
  bool isPacked() const;

 private:
  struct Layer;
  friend std::optional<QStringList> listMembers(const Input& input, const Progress& progress);
  friend void forEachFile(const QString& path, const Progress& progress, const FileVisitor& visit);

  void addLayer();
  bool isArchive() const;
  // Moves to the next file of the innermost archive.
  std::optional<QString> nextMember();
  // The checksum of a packed tar file stands after its last member.
  void readToChecksum();
  void checkUnpackedSize(std::int64_t bytes) const;
  [[noreturn]] void fail() const;

  Input input_;
  Progress progress_;
  QFile file_;
  std::vector<std::unique_ptr<Layer>> layers_;
  std::vector<char> buffer_;
  std::int64_t unpacked_ = 0;
};

}  // namespace asnmf

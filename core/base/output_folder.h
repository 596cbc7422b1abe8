#pragma once

#include <QDir>
#include <QFile>

#include <functional>

namespace asnmf {

// A folder that one process at a time writes to. It knows the program's files by their content, and replaces
// only those that can be made again. Any other file that is in the way moves to earlier-N/, and a study to
// earlier-N-NAME, where its relative paths still hold. Everything here throws Error.
class OutputFolder {
 public:
  // Processes that share a folder may write their own files in it, and do not publish.
  enum class Lock { Exclusive, Shared };

  // What becomes of the files of the last set that nobody has edited.
  enum class Earlier {
    Continued,  // The new files add to them.
    Replaced,   // The new set holds all that they did.
    StudyKept,  // Their studies are kept, from which the rest can be made again.
    Kept
  };
  // Fills an empty folder. Files may lie in folders directly below it.
  using Write = std::function<void(const QString& staging)>;

  // Sets of different names do not disturb each other.
  static constexpr const char* kResults = "results";

  // Creates and locks it.
  explicit OutputFolder(const QString& path, Lock lock = Lock::Exclusive);

  QString path() const { return folder_.path(); }
  QString filePath(const QString& name) const { return folder_.filePath(name); }

  // Whether some of the results that it holds lie in folders below it.
  bool hasSubfolders() const;

  // Refuses a name that an input or somebody else's file has.
  void requireFree(const QStringList& names, const QString& set = kResults) const;

  // The new files move in: all of them, or after a refusal none. Returns notes on what was kept, and where.
  QStringList publish(const Write& write, Earlier earlier, const QString& set = kResults) const;
  // The new files continue those of the same `series`, and others are kept.
  QStringList publish(const Write& write, std::uint64_t series, const QString& set) const;

 private:
  class FileList;

  QString recordPath(const QString& name) const { return filePath(".asnmf-output/" + name); }
  QStringList publish(const Write& write, Earlier earlier, const QString& set, const QString& series) const;
  QStringList setAside(QStringList names) const;

  QDir folder_;
  QFile lock_;
};

}  // namespace asnmf

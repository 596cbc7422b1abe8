#pragma once

#include <QDir>
#include <QFile>
#include <QMap>

#include <functional>

namespace asnmf {

// A folder that one process at a time writes to. It keeps a list of the files that the program put there, so
// that a new set of them replaces the old set and nothing else. Everything here throws Error.
class OutputFolder {
 public:
  // Processes that share a folder may write their own files in it, and do not publish.
  enum class Lock { Exclusive, Shared };

  // Creates and locks it. Sets of different names, such as "results" and "splits", do not disturb each other.
  OutputFolder(const QString& path, const QString& setName, Lock lock = Lock::Exclusive);

  QString path() const { return folder_.path(); }
  QString filePath(const QString& name) const { return folder_.filePath(name); }
  // Among the hidden records, which belong to no set.
  QString recordPath(const QString& name) const;

  // Version 1.0 kept no list, so its files have to be recognised and claimed.
  bool hasList() const { return QFile::exists(listPath_); }
  void claim(const QStringList& names);
  bool owns(const QString& name) const { return hashes_.contains(name); }

  // Refuses a name that an input or somebody else's file has.
  void requireFree(const QStringList& names) const;

  // `write` fills an empty folder, whose files then move in: all of them, or after a refusal none. The rest
  // of the earlier set is removed, unless a non-zero `series` says that they may belong together. Returns
  // notes on the files that were removed or left.
  QStringList publish(const std::function<void(const QString& staging)>& write, std::uint64_t series = 0);

 private:
  void saveList() const;
  QStringList removeAllBut(const QStringList& names);

  QDir folder_;
  QString listPath_;
  QFile lock_;
  QMap<QString, QString> hashes_;  // By file name: of the content as it was written.
  QString series_;
};

}  // namespace asnmf

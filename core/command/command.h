#pragma once

#include "core/models/model.h"

namespace asnmf {

// As a shell would need it. Characters that cannot be seen are spelt out.
QString quotedWord(QString word);

// A script, or a file of its configuration, that a command line names.
struct ScriptFile {
  QString named;  // As the line has it.
  QString path;
  std::uint64_t hash = 0;  // Of its content when it was last looked at.

  bool operator==(const ScriptFile&) const = default;
};

// A user's program as a model. It is run once for each fit, with a job folder as its last argument.
struct Command {
  QString name;
  QStringList words;
  QString folder;  // Where it runs.
  std::vector<ScriptFile> files = {};
  QStringList settings = {};  // Their names, ascending.

  // Splits the line as a shell would, and runs nothing. Throws Error.
  static Command parse(const QString& name, const QString& line, const QString& folder);

  // The words, with a file that has moved along with its study named in its new place.
  QStringList arguments() const;
  // Those, quoted so that parse() gives them back.
  QString line() const;

  // Looks at its files again, and protects them as inputs. One that is gone keeps its hash.
  void rehash();
  // Of the words and the files' content, wherever those lie.
  std::uint64_t key() const;

  // A program takes whatever settings its user names. Throws Error for a name that cannot be one.
  void declare(const QString& setting);

  // Consent belongs to this process and to no study, so nothing that is opened, undone or resumed can give
  // it.
  void allow() const;
  bool isAllowed() const;
  // Says what would run, and how to allow it.
  QString refusal() const;

  // It asks the program for lists of `top` items. Equal commands share one, which lives as long as the
  // process.
  const Model& model(int top) const;

  bool operator==(const Command&) const = default;
};

}  // namespace asnmf

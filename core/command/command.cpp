#include "core/command/command.h"

#include <QDir>
#include <QRegularExpression>

#include <wordexp.h>

#include <mutex>
#include <set>

#include "core/base/files.h"
#include "core/base/random.h"

namespace asnmf {
namespace {

std::mutex consentMutex;
std::set<std::pair<QString, QStringList>> allowedCommands;  // By folder and arguments.

QStringList shellWords(const QString& line) {
  wordexp_t expanded{};
  const int failure = wordexp(line.toLocal8Bit().constData(), &expanded, WRDE_NOCMD | WRDE_UNDEF);
  if (failure == WRDE_BADVAL) throw Error("The command names an environment variable that is not set.");
  if (failure == WRDE_SYNTAX) throw Error("The command has a quote or a bracket that is not closed.");
  if (failure != 0) {
    throw Error(
        "The command runs without a shell, so it cannot use | & ; < > ( ) { } or `. Put such steps in a "
        "script, or quote the character.");
  }
  QStringList words;
  for (const char* word : std::span(expanded.we_wordv, expanded.we_wordc))
    words << QString::fromLocal8Bit(word);
  wordfree(&expanded);
  return words;
}

// Any other file on the line may be one that the program writes, such as its log.
QStringList namedScripts(const QStringList& words, const QDir& folder) {
  static const QRegularExpression code(R"(\.(py|r|jl|sh|js|m|lua|rb|pl|jar)$)",
                                       QRegularExpression::CaseInsensitiveOption);
  static const QRegularExpression configuration(R"(\.(ya?ml|toml|json|ini|cfg|conf)$)");
  static const QRegularExpression separator(R"([\s=])");
  QStringList names;
  for (qsizetype position = 0; position < words.size(); ++position) {
    names << words[position] << words[position].split(separator);
    if (words.value(position - 1) == "-m") names << QString(words[position]).replace('.', '/') + ".py";
  }
  names.removeIf([&](const QString& name) { return !QFileInfo(folder, name).isFile(); });
  // A compiled program has no suffix to go by.
  return (names.filter(code).isEmpty() ? names.mid(0, 1) : names.filter(code)) + names.filter(configuration);
}

}  // namespace

QString quotedWord(QString word) {
  static const QRegularExpression plain(R"(\A[\p{L}\p{N}_@%+=:,./-]+\z)");
  if (plain.match(word).hasMatch()) return word;
  QString shown;
  for (const char32_t letter : word.replace('\'', R"('\'')").toUcs4()) {
    shown += QChar::isPrint(letter) ? QString::fromUcs4(&letter, 1)
                                    : QString("\\u%1").arg(static_cast<uint>(letter), 4, 16, QChar('0'));
  }
  return '\'' + shown + '\'';
}

Command Command::parse(const QString& name, const QString& line, const QString& folder) {
  Command command{name, shellWords(line.trimmed()), QDir::cleanPath(QDir(folder).absolutePath())};
  if (command.words.isEmpty()) throw Error("The model needs a command, such as python3 mine.py.");
  static const QRegularExpression variable(R"(^[A-Za-z_]\w*=)");
  if (command.words.front().contains(variable)) command.words.prepend("env");
  command.rehash();
  return command;
}

QStringList Command::arguments() const {
  QStringList present = words;
  for (const ScriptFile& file : files) {
    if (QDir::isRelativePath(file.named) || !QFileInfo::exists(file.path)) continue;
    for (qsizetype position = 0; position < words.size(); ++position) {
      if (words[position].endsWith(file.named))
        present[position] = words[position].chopped(file.named.size()) + file.path;
    }
  }
  return present;
}

QString Command::line() const {
  QStringList quoted;
  for (const QString& word : arguments()) quoted << quotedWord(word);
  return quoted.join(' ');
}

void Command::rehash() {
  for (const QString& named : namedScripts(words, folder)) {
    if (std::ranges::count(files, named, &ScriptFile::named) == 0)
      files.push_back({named, QDir::cleanPath(QDir(folder).absoluteFilePath(named))});
  }
  for (ScriptFile& file : files) {
    // The one that arguments() names.
    const QString path = QDir::isRelativePath(file.named) ? QDir(folder).filePath(file.named)
                         : QFileInfo::exists(file.path)   ? file.path
                                                          : file.named;
    file.hash = hashOfFile(path, file.hash);
    protectInput(path);
  }
}

std::uint64_t Command::key() const {
  std::uint64_t all = purpose("command");
  for (const QString& word : words) all = keyOf(all, keyOfText(word.toStdString()));
  for (const ScriptFile& file : files) all = keyOf(all, file.hash);
  return all;
}

void Command::declare(const QString& setting) {
  static const QRegularExpression word(R"(\A[\p{L}\p{N}_-]+\z)");
  if (!word.match(setting).hasMatch())
    throw Error(QString("\"%1\" cannot name a setting. Use letters, digits, _ and -.").arg(setting));
  if (setting == "rank" || setting == kFallbackSetting)
    throw Error(
        QString("%1 cannot have a setting called \"%2\", which asnmf uses itself.").arg(name, setting));
  if (!settings.contains(setting)) settings << setting;
  settings.sort();
}

void Command::allow() const {
  const std::scoped_lock lock(consentMutex);
  allowedCommands.emplace(folder, arguments());
}

bool Command::isAllowed() const {
  const std::scoped_lock lock(consentMutex);
  return allowedCommands.contains({folder, arguments()});
}

QString Command::refusal() const {
  return QString(
             "The study's command “%1” was not run in %2. If you trust it, allow it in the window or with "
             "--allow-commands.")
      .arg(line(), quotedWord(folder));
}

}  // namespace asnmf

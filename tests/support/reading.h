#pragma once

#include <QTemporaryDir>

#include "core/io/options/import_question.h"
#include "core/io/sources/data_source.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

// From text such as "layout=list header=no".
inline ImportOptions optionsOf(const QString& text) {
  ImportOptions options;
  for (const QString& word : text.split(' ', Qt::SkipEmptyParts))
    importOption(word.section('=', 0, 0)).give(options, word.section('=', 1));
  return options;
}

inline QString savedAs(const QString& name, const QByteArray& content) {
  static const QTemporaryDir folder;
  QFile file(folder.filePath(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
    throw Error(file.errorString());
  return file.fileName();
}

inline DatasetPtr loadBytes(const QByteArray& content, const QString& options = {}) {
  return loadDataset({savedAs("data.csv", content), {}, optionsOf(options)});
}

// As "ann/Heat=4 bob/Up=-1!", where ! marks a pair that is no interaction.
inline QString pairsOf(const Dataset& data) {
  QStringList pairs;
  for (Index user = 0; user < data.users.size(); ++user) {
    for (auto entry = data.pairs.offsets[user]; entry < data.pairs.offsets[user + 1]; ++entry) {
      pairs << data.users.text(user) + '/' + data.items.text(data.pairs.indices[entry]) +
                   (data.hasValues ? '=' + QString::number(data.pairs.values[entry]) : QString()) +
                   (data.isInteraction[entry] != 0 ? "" : "!");
    }
  }
  return pairs.join(' ');
}

// The pairs, or else the refusal.
inline QString outcomeOf(const QByteArray& content, const QString& options = {}) {
  QString pairs;
  const QString refusal = errorOf([&] { pairs = pairsOf(*loadBytes(content, options)); });
  return pairs + refusal;
}

// What each complete answer to the file's question leads to, as "--flag value: pairs".
inline QStringList outcomesOfAnswers(const QByteArray& content, const QString& options = {}) {
  const DataSource source{savedAs("data.csv", content), {}, optionsOf(options)};
  QStringList outcomes;
  try {
    loadDataset(source);
  } catch (const ImportQuestion& asked) {
    for (const Answer& answer : asked.question().answers) {
      if (!answer.isComplete()) continue;
      DataSource answered = source;
      QStringList flags;
      for (const OptionValue& option : answer.options) {
        importOption(option.name).give(answered.import, option.value.value_or(QString()));
        flags << asFlag(option);
      }
      QString pairs;
      const QString refusal = errorOf([&] { pairs = pairsOf(*loadDataset(answered)); });
      outcomes << flags.join(' ') + ": " + pairs + refusal;
    }
  }
  return outcomes;
}

}  // namespace asnmf::test

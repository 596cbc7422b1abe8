#include "ui/import/option_words.h"

#include <QRegularExpression>

namespace asnmf {

QStringList optionsNamedIn(const QString& message) {
  QStringList names;
  for (const ImportOption& option : importOptionList()) {
    if (message.contains(" --" + option.name) || message.startsWith("--" + option.name)) names << option.name;
  }
  return names;
}

QString inDialogWords(const QString& message) {
  QString text = message;
  for (const QString& name : optionsNamedIn(message)) {
    const ImportOption& option = importOption(name);
    const QString flag = "--" + name;
    for (const ImportOption::Choice& choice : option.choices) {
      text.replace(flag + ' ' + choice.name, QString("“%1: %2”").arg(option.label, choice.label));
    }
    text.replace(QRegularExpression(flag + R"( (none|-?\d+)\b)"), "“" + option.label + ": \\1”");
    text.replace(flag, "“" + option.label + "”");
  }
  return text.replace("with --test", "as “Test file”");
}

QStringList openQuestions(const Dataset& dataset) {
  QStringList questions;
  if (!dataset.ratingsProblem.isEmpty())
    questions << "Only for predicting ratings: " + dataset.ratingsProblem;
  if (!dataset.timeProblem.isEmpty()) questions << "Only for a split by time: " + dataset.timeProblem;
  return questions;
}

QString asCommandLine(const DataSource& source) {
  const auto quoted = [](QString word) {
    static const QRegularExpression safe(R"(^[\w.,:/+-]+$)");
    return safe.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'";
  };
  QStringList words;
  for (const ImportOption& option : importOptionList()) {
    const QString text = option.get(source.import);
    if (text.isEmpty()) continue;
    words << "--" + option.name;
    if (option.kind != ImportOption::Kind::Switch) words << quoted(text);
  }
  if (!source.testPath.isEmpty()) words << "--test" << quoted(source.testPath);
  return words.join(' ');
}

}  // namespace asnmf

#include "core/running/split_names.h"

#include <QFileInfo>
#include <QLocale>
#include <QRegularExpression>

#include "core/base/random.h"

namespace asnmf {
namespace {

std::optional<int> numberAfter(const QString& word, const QString& name) {
  // A learning rate such as rate0.01 is no training rate.
  const QRegularExpression pattern("(?<![a-z])" + word + R"([-_=]?(\d{1,10})(?!\.?\d))",
                                   QRegularExpression::CaseInsensitiveOption);
  const QRegularExpressionMatch match = pattern.match(name);
  return match.hasMatch() ? std::optional(match.captured(1).toInt()) : std::nullopt;
}

bool isTagged(SplitKind kind) {
  return kind != SplitKind::Random && kind != SplitKind::Given;
}

// It follows the seed or ends the name, so that a model's own name, such as time-svd, is not taken for one.
QString tagIn(const QString& name) {
  QStringList words{"seen", R"(minm?\d+(?:p\d+)?)", R"(users\d+)", R"(items\d+)", "keep[0-9a-f]{6}"};
  for (const SplitInfo& split : allSplits()) {
    if (isTagged(split.value)) words << split.name;
  }
  const QRegularExpression pattern(
      QString(R"(seed[-=]?\d+(%1)\b|(%1)(?:\.|$))").arg("(?:-(?:" + words.join('|') + "))+"));
  const QRegularExpressionMatch match = pattern.match('-' + name.toLower().replace('_', '-'));
  return match.captured(1) + match.captured(2);
}

}  // namespace

SplitName SplitName::of(const SplitSpec& spec, const RowRules& rules) {
  QString tag = isTagged(spec.kind) ? QString("-") + infoOf(spec.kind).name : QString();
  if (spec.allowsSeen()) tag += "-seen";
  // A point or a minus sign would cut the name: -2.5 is m2p5.
  if (rules.minValue)
    tag += "-min" + QString::number(*rules.minValue, 'f', QLocale::FloatingPointShortest)
                        .replace('.', 'p')
                        .replace('-', 'm');
  if (rules.minPerUser > 0) tag += QString("-users%1").arg(rules.minPerUser);
  if (rules.minPerItem > 0) tag += QString("-items%1").arg(rules.minPerItem);
  std::uint64_t kept = 0;
  for (const QString& filter : rules.keep) kept += keyOfText(filter.toStdString());
  if (!rules.keep.isEmpty()) tag += QString("-keep%1").arg(kept >> 40, 6, 16, QChar('0'));
  return {usesRate(spec.kind) ? std::optional(spec.rate) : std::nullopt, static_cast<int>(spec.seed), tag};
}

SplitName SplitName::inFile(const QString& path) {
  const QString name = QFileInfo(path).fileName();
  return {numberAfter("rate", name), numberAfter("seed", name), tagIn(name)};
}

QString SplitName::stem() const {
  return (rate ? QString("rate%1-").arg(*rate) : QString()) + QString("seed%1").arg(seed.value_or(0)) + tag;
}

QString SplitName::options() const {
  QString kind = infoOf(seed && !rate ? SplitKind::Given : SplitKind::Random).name;
  QString filters = tag;
  for (const SplitInfo& split : allSplits()) {
    if (tag.startsWith(QString("-") + split.name)) filters = tag.mid(1 + (kind = split.name).size());
  }
  QString text = "--split " + kind;
  for (const QString& word : filters.split('-', Qt::SkipEmptyParts)) {
    text += word == "seen"            ? QString(" --seen allowed")
            : word.startsWith("min")  ? " --min-value " + word.mid(3).replace('p', '.').replace('m', '-')
            : word.startsWith("keep") ? QString(" --keep (the filter tagged %1)").arg(word)
                                      : QString(" --min-%1-interactions %2").arg(word.left(4), word.mid(5));
  }
  if (rate) text += QString(" --rates %1").arg(*rate);
  return seed ? text + QString(" --seed %1").arg(*seed) : text;
}

QString otherSplitMessage(const QString& path, const SplitName& theirs, const SplitName& ours) {
  return QString(
             "%1 holds scores for another split: %2. The study has %3. Use the scores' own options, or train "
             "on this study's exported splits and name the scores after them, as in scores-%4.csv.")
      .arg(path, theirs.options(), ours.options(), ours.stem());
}

}  // namespace asnmf

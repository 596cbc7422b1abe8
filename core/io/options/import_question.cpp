#include "core/io/options/import_question.h"

namespace asnmf {

std::vector<Answer> oneOf(const QString& before, const QString& option, const QStringList& values) {
  constexpr qsizetype kOffered = 8;
  std::vector<Answer> answers;
  for (const QString& value : values.mid(0, kOffered)) answers.push_back({before, {{option, value}}});
  if (values.size() > kOffered) answers.push_back({"Name any other with", {{option}}});
  return answers;
}

ImportOptions answered(ImportOptions options, const Answer& answer) {
  for (const OptionValue& option : answer.options)
    importOption(option.name).give(options, option.value.value_or(QString()));
  return options;
}

OptionValue alsoMissing(const ImportOptions& options, const QString& marker) {
  return {"missing", missingMarkers(options).isEmpty() ? marker : options.missing + ',' + marker};
}

void Doubts::raise(const Question& question) {
  if (policy_ == Policy::Ask) throw ImportQuestion(question);
  if (policy_ == Policy::Warn) warn(question.cause);
}

void Doubts::raiseNeedless(const QString& cause, const QString& option) {
  raise({cause, {{"So", {{option}}, " cannot apply: leave it out."}}});
}

}  // namespace asnmf

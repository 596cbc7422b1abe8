#include "ui/workspace/option_wording.h"

#include "core/io/options/import_options.h"

namespace asnmf {

QString controlAndValue(const OptionValue& named) {
  if (named.name == "test") return "Test file";
  if (named.name == "valid") return "Validation file";
  const ImportOption& option = importOption(named.name);
  const QString value = named.value.value_or(QString());
  return value.isEmpty() ? option.label : option.label + ": " + labelOfChoice(option.choices, value);
}

QString asControl(const OptionValue& option) {
  return "“" + controlAndValue(option) + "”";
}

}  // namespace asnmf

#pragma once

#include <QStringList>

#include "core/base/error.h"
#include "core/data/dataset.h"
#include "core/io/options/import_options.h"

namespace asnmf {

// An answer for each value of one option. Of a long list it offers the first, and leaves the rest to the
// user.
std::vector<Answer> oneOf(const QString& before, const QString& option, const QStringList& values);

ImportOptions answered(ImportOptions options, const Answer& answer);

// --missing with this marker, and those that it names already.
OptionValue alsoMissing(const ImportOptions& options, const QString& marker);

// Questions that the import could go on without, though it would then most likely read the file wrongly.
class Doubts {
 public:
  enum class Policy { Ask, Warn, Ignore };

  explicit Doubts(Policy policy = Policy::Ask) : policy_(policy) {}

  // Throws ImportQuestion, or returns so that the caller goes on with the plain reading.
  void raise(const Question& question);
  // For an option that is set and can have no effect.
  void raiseNeedless(const QString& cause, const QString& option);
  void warn(const QString& sentence) { warnings_ << sentence; }
  const QStringList& warnings() const { return warnings_; }

 private:
  Policy policy_;
  QStringList warnings_;
};

}  // namespace asnmf

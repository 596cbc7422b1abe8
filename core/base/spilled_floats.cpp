#include "core/base/spilled_floats.h"

#include <QDir>

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "core/base/error.h"

namespace asnmf {
namespace {

// One for the process, so that many results need no more descriptors. −1 where there is none.
int spillFile() {
  static const int descriptor = [] {
    QByteArray path = QFile::encodeName(QDir::temp().filePath("asnmf-XXXXXX"));
    const int opened = mkostemp(path.data(), O_CLOEXEC);
    if (opened >= 0) unlink(path.constData());
    return opened;
  }();
  return descriptor;
}

}  // namespace

std::shared_ptr<const SpilledFloats> SpilledFloats::spill(std::span<const float> values) {
  static std::atomic<std::int64_t> end = 0;
  auto spilled = std::make_shared<const SpilledFloats>(
      end.fetch_add(static_cast<std::int64_t>(values.size_bytes())), values.size());
  return std::cmp_equal(pwrite(spillFile(), values.data(), values.size_bytes(), spilled->offset_),
                        values.size_bytes())
             ? spilled
             : nullptr;
}

SpilledFloats::~SpilledFloats() {
#ifdef FALLOC_FL_PUNCH_HOLE
  fallocate(spillFile(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset_,
            static_cast<off_t>(count_ * sizeof(float)));
#endif
}

std::vector<float> SpilledFloats::read() const {
  std::vector<float> values(count_);
  if (std::cmp_not_equal(pread(spillFile(), values.data(), count_ * sizeof(float), offset_),
                         count_ * sizeof(float)))
    throw Error(
        QString("Cannot read a temporary file in %1: %2.").arg(QDir::tempPath(), qt_error_string(errno)));
  return values;
}

}  // namespace asnmf

#include "tests/support/instruction_sets.h"

#include <QScopeGuard>
#include <QTest>

// clang-format off
#include "core/kernels/simd_targets.h"
#include <hwy/targets.h>
// clang-format on

namespace asnmf::test {

void onEveryInstructionSet(const std::function<void()>& check) {
  const auto restore = qScopeGuard([] { hwy::SetSupportedTargetsForTest(0); });
  const auto targets = hwy::SupportedAndGeneratedTargets();
  QVERIFY(!targets.empty());
  for (const auto target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    check();
    QVERIFY2(!QTest::currentTestFailed(), hwy::TargetName(target));
  }
}

}  // namespace asnmf::test

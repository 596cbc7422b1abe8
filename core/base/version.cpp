#include "core/base/version.h"

namespace asnmf {

const char* programVersion() {
  return ASNMF_VERSION;
}

}  // namespace asnmf

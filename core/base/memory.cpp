#include "core/base/memory.h"

#include <unistd.h>

namespace asnmf {

double usableMemory() {
  return 0.75 * static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
}

}  // namespace asnmf

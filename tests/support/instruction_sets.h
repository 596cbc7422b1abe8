#pragma once

#include <functional>

namespace asnmf::test {

// Calls `check` once with each instruction set that the kernels have and this processor supports.
void onEveryInstructionSet(const std::function<void()>& check);

}  // namespace asnmf::test

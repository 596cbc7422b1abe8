#pragma once

namespace asnmf {

// The bytes that fits may take together. The rest is left to the data, the cache and other programs.
double usableMemory();

}  // namespace asnmf

#pragma once

namespace asnmf {

const char* programVersion();

}  // namespace asnmf

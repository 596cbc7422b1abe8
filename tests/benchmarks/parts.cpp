// Fits the matrix that parts.py hands it, on one thread. It prints the processor seconds and the error at
// each step of the last descent, and of the finished fit.
//
// usage: benchmark_parts FILE RANK squared|kl

#include <QFile>

#include <tbb/global_control.h>

#include <cstdio>
#include <ctime>
#include <string_view>

#include "core/parts/parts_fit.h"

namespace {

// The numbers of samples and features, and then compressed rows.
asnmf::DataMatrix readMatrix(QFile& file) {
  const auto read = [&file](auto& values, std::int64_t count) {
    values.resize(count);
    file.read(reinterpret_cast<char*>(values.data()), count * sizeof(values[0]));
  };
  std::vector<asnmf::Index> shape;
  read(shape, 2);
  asnmf::DataMatrix data;
  data.values.columns = shape[1];
  read(data.values.offsets, shape[0] + 1);
  read(data.values.indices, data.values.entries());
  read(data.values.values, data.values.entries());
  return data;
}

}  // namespace

int main(int count, char** arguments) {
  using namespace asnmf;
  QFile file(count == 4 ? arguments[1] : "");
  if (!file.open(QIODevice::ReadOnly)) {
    std::fputs("Run tests/benchmarks/parts.py, which runs this.\n", stderr);
    return 2;
  }
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 1);
  const DataMatrixPtr data = share(readMatrix(file));
  const Loss loss = std::string_view(arguments[3]) == "kl" ? Loss::KullbackLeibler : Loss::Squared;
  const std::clock_t start = std::clock();
  const auto print = [&](double error) {
    std::printf("%.4f %.9f\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, error);
  };
  print(fitParts(*data, {QString(arguments[2]).toInt(), loss}, {}, print).error);
  return 0;
}

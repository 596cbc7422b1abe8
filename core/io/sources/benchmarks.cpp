#include "core/io/sources/benchmarks.h"

namespace asnmf {

const std::vector<Benchmark>& benchmarks() {
  const auto movieLens = [](const QString& key, const QString& name, const QString& file, Index users,
                            Index items, std::int64_t pairs) {
    const QString address = "https://files.grouplens.org/datasets/movielens/" + key;
    const QString makers = "GroupLens Research, University of Minnesota";
    const QString terms =
        "For research only. You must acknowledge the data in publications, may not redistribute it or use it "
        "commercially without permission from GroupLens, and may not state or imply their endorsement.";
    return Benchmark{
        key, name, file, users, items, pairs, {address + ".zip"}, makers, terms, address + "-README.txt"};
  };
  static const QString lightGcn = "https://raw.githubusercontent.com/kuandeng/LightGCN/master/Data/yelp2018/";
  static const std::vector<Benchmark> list{
      movieLens("ml-100k", "MovieLens-100k", "u.data", 943, 1682, 100'000),
      movieLens("ml-1m", "MovieLens-1M", "ratings.dat", 6040, 3706, 1'000'209),
      {"yelp2018",
       "Yelp2018",
       "train.txt",
       31'668,
       38'048,
       1'561'406,
       {lightGcn + "train.txt", lightGcn + "test.txt"},
       "Yelp, as split by the authors of LightGCN",
       "The files come with no licence of their own. They derive from Yelp's dataset, so read Yelp's terms "
       "of use before you use or share them, and credit Yelp and the authors of LightGCN.",
       "https://www.yelp.com/dataset"},
  };
  return list;
}

const Benchmark* recogniseBenchmark(const QString& fileName, const Dataset& dataset) {
  for (const Benchmark& benchmark : benchmarks()) {
    if (fileName == benchmark.dataFile && dataset.users.size() == benchmark.users &&
        dataset.items.size() == benchmark.items && dataset.pairs.entries() == benchmark.pairs) {
      return &benchmark;
    }
  }
  return nullptr;
}

}  // namespace asnmf

#include "core/data/split_kinds.h"

namespace asnmf {

SplitInfo randomSplit() {
  return {.name = "random",
          .label = "Random",
          .phrase = "random",
          .cut = cutAllPairs,
          .help = "Tests on a random share of all interactions.",
          .method =
              "The {pairs} were ordered by a seeded hash of their user and item ids; the first {rates} were "
              "used for training and the rest for testing.",
          .validation = "a random 10% of the training part",
          .sizedValidation = "a random %1% of the data"};
}

SplitInfo timeSplit() {
  return {.name = "time",
          .label = "By time",
          .phrase = "time",
          .cut = cutAllPairs,
          .usesTimes = true,
          .help = "Trains on everything before one moment, and tests on what follows it.",
          .method =
              "The earliest {rates} of the rows were used for training and the rest for testing. A moment "
              "that held over 0.1% of the rows went whole to one side.",
          .validation = "the latest 10% of the training part",
          .sizedValidation = "the latest %1% of the data"};
}

SplitInfo userRandomSplit() {
  return {
      .name = "user-random",
      .label = "Per user, random",
      .phrase = "per-user random",
      .cut = cutEachUser,
      .help = "Tests on a random share of each user's interactions.",
      .method = "A random {rates} of each user's {pairs} were used for training and the rest for testing.",
      .validation = "a random 10% of each user's training pairs",
      .sizedValidation = "a random %1% of each user's pairs"};
}

SplitInfo userTimeSplit() {
  return {
      .name = "user-time",
      .label = "Per user, by time",
      .phrase = "per-user time",
      .cut = cutEachUser,
      .usesTimes = true,
      .help = "Trains on each user's earlier interactions, and tests on their later ones.",
      .method = "The earliest {rates} of each user's rows were used for training and the rest for testing.",
      .validation = "the latest 10% of each user's training pairs",
      .sizedValidation = "the latest %1% of each user's pairs"};
}

SplitInfo leaveLastSplit() {
  const auto cut = [](const PairOrder& order, std::span<const Share> cuts, const Progress& progress) {
    // The test cut has no share. A validation cut has one, and leaves a user their only training pair.
    const auto before = [](Share share, std::int64_t count) {
      return share.part > 0 && count == 1 ? 1 : count - 1;
    };
    return cutEachUserBy(before, order, cuts, progress);
  };
  return {.name = "leave-last",
          .label = "Leave last out",
          .phrase = "leave-last",
          .cut = cut,
          .usesRate = false,
          .usesTimes = true,
          .help = "Tests on each user's latest interaction.",
          .method = "The latest of each user's {pairs} was held out for testing.",
          .validation = "each user's latest training pair"};
}

SplitInfo newUsersSplit() {
  return {.name = "new-users",
          .label = "New users",
          .phrase = "new-users",
          .cut = cutUsers,
          .holdsOutUsers = true,
          .help = QString("Tests on users who were left out of training. The model sees %1% of each one's "
                          "interactions, and predicts the rest.")
                      .arg(kHistoryShare.part),
          .method = QString("The models were trained on a random {rates} of the users. Each other user was "
                            "folded in from a random %1% of their {pairs}, and scored on the rest.")
                        .arg(kHistoryShare.part),
          .validation = "a random 10% of the training users",
          .sizedValidation = "a random %1% of the users"};
}

SplitInfo givenSplit() {
  return {.name = "given",
          .label = "Given test file",
          .phrase = "given",
          .usesRate = false,
          .help = "Tests on the test file that File ▸ Import options names.",
          .method = "The given test file was used for testing, less any pairs that are also in training.",
          .validation = "the validation file"};
}

}  // namespace asnmf

#include <set>

#include "core/data/synthetic.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/report/analysis/analyses.h"
#include "core/report/study/study_report.h"
#include "core/running/trainer.h"
#include "core/study/parse_options.h"
#include "tests/support/matrices.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

class TuningTest : public QObject {
  Q_OBJECT

  const Split split_ = makeSplit(*smallDataset(), {});
  const Split validation_ = makeValidationSplit(split_.train, 0);

  Resolution choose(const ModelRequest& request) const {
    return chooseSettings(request, split_.train, validation_, {}).resolution;
  }

  static std::size_t fitsIn(const Resolution& resolution) {
    std::set<QString> fits;
    for (Trial trial : resolution.trials) {
      trial.settings.remove("refit");
      trial.settings.remove("popularity");
      trial.settings.remove(kFallbackSetting);
      fits.insert(describeSettings(trial.settings) + QString::number(trial.rank));
    }
    return fits.size();
  }

  static Trained train(const Dataset& dataset, const Split& split, const ModelRequest& request) {
    return trainModel(dataset, split.train,
                      {request, dataset.contentHash, split.spec.task, TrainedOn::Split, split.spec.kind},
                      nullptr, {});
  }

  static double ndcgOf(const Dataset& dataset, const ModelRequest& request) {
    const Split split = makeSplit(dataset, {});
    return validationScore(split, *train(dataset, split, request).model, infoOf(Task::Ranking).leading).value;
  }

 private Q_SLOTS:
  void everyModelGetsOneBudgetAndItsBestTrialScoresWhatItsSettingsGive() {
    for (const Model* model : allModels()) {
      const Model::Identity& identity = model->identity();
      if (!Study().suits(*model) || model->settingSpecs().empty() || identity.name == kBlendModel) continue;
      const Resolution resolution =
          choose({identity.name, identity.usesRank ? 4 : 0, 0, {}, true, {.budget = 5}});
      QCOMPARE(fitsIn(resolution), 5U);
      QCOMPARE(resolution.folds, 5);
      QCOMPARE(std::ranges::count(resolution.trials, true, &Trial::chosen), 1);
      const Trial best = std::ranges::max(resolution.trials, {}, &Trial::score);
      QVERIFY(best.chosen);
      QCOMPARE(resolution.settings, best.settings);
      for (const Trial& trial : resolution.trials) {
        double mean = 0;
        for (int fold = 0; fold < resolution.folds; ++fold) {
          const Split part = makeValidationSplit(split_.train, 0, fold);
          const FittedPtr alone = model->train(part.train, {std::max(1, trial.rank), 0, trial.settings}, {});
          mean += validationScore(part, *alone, resolution.measure).value / resolution.folds;
        }
        QCOMPARE(mean, trial.score);
      }
    }
  }

  void aNetworkStopsAtItsBestEpochAndItsCurveIsSavedAndDrawn() {
    Document document = smallDocument();
    document.study.models = {"xsimgcl", kPopularModel};
    document.study.rates = {document.study.chartRate};
    document.study.repeats = 1;
    document = reopened(completed(document));
    const Resolution& resolution =
        document.results[0].current(document.study.shownCell("xsimgcl"))->resolution;
    const CurvePoint best = std::ranges::max(resolution.curve, {}, &CurvePoint::score);
    QCOMPARE(resolution.settings["iterations"].toInt(), best.iterations);
    QCOMPARE_LT(best.iterations, resolution.curve.back().iterations);
    QCOMPARE_LT(resolution.curve.back().iterations,
                modelNamed("xsimgcl").resolve(split_.train, 4, {})["iterations"].toInt());
    const Finding finding = learningCurves(document, 0);
    QCOMPARE(finding.figure.series.at(0).points.size(), resolution.curve.size());
    QCOMPARE(finding.figure.series.at(1).points.at(0).y, best.score);
    QVERIFY2(finding.sentence.contains(QString("XSimGCL after %1 epoch").arg(best.iterations)),
             qPrintable(finding.sentence));

    const Resolution fixed = choose({"xsimgcl", 4, 0, {{"iterations", 7}}});
    QVERIFY(fixed.curve.empty());
    QCOMPARE(fixed.settings["iterations"].toInt(), 7);
  }

  void theSearchKeepsToWhatTheUserSaid() {
    const Measure target{Protocol::Sampled, Metric::HitRate, 3};
    const Resolution resolution = choose({"wmf",
                                          kAutoRank,
                                          0,
                                          {{"weight", 0.3}},
                                          true,
                                          {target,
                                           60,
                                           {{"rank", {3, 12}},
                                            {"wmf.lambda", {0.2, 0.5}},
                                            {"wmf.graph", {0.1, 0.2}},
                                            {"wmf.restarts", {1, 2}}}}});
    QVERIFY(resolution.measure == target);
    std::set<int> ranks;
    std::set<double> restarts;
    for (const Trial& trial : resolution.trials) {
      ranks.insert(trial.rank);
      restarts.insert(numberIn(trial.settings, "restarts"));
      QCOMPARE(numberIn(trial.settings, "weight"), 0.3);
      QVERIFY(numberIn(trial.settings, "lambda") >= 0.2 && numberIn(trial.settings, "lambda") <= 0.5);
      QVERIFY(numberIn(trial.settings, "graph") >= 0.1 && numberIn(trial.settings, "graph") <= 0.2);
    }
    QVERIFY(ranks.size() > 1 && *ranks.begin() >= 3 && *ranks.rbegin() == 12);
    QCOMPARE(restarts.size(), 2U);
  }

  void aHighFixedRankIsExploredLowerAndKept() {
    const Resolution resolution = choose({"wmf", 300, 0, {{"iterations", 2}}, true, {.budget = 8}});
    QVERIFY(std::ranges::count(resolution.trials, 256, &Trial::rank) > 1);
    QCOMPARE(resolution.rank, 300);
  }

  void aQuickCheckTakesShortcutsThatTheModelDoesNot() {
    const auto check = [&](const Settings& fixed) {
      return resolveSettings({"as-nmf", 4, 0, fixed}, split_.train, validation_, {});
    };
    const Resolution resolution = check({});
    const Settings defaults = modelNamed("as-nmf").resolve(split_.train, 4, {});
    for (const char* setting : {"iterations", "graph"}) {
      QCOMPARE(resolution.settings[setting], defaults[setting]);
      QCOMPARE_LT(numberIn(resolution.trials.at(0).settings, setting), numberIn(defaults, setting));
      for (const Trial& trial : check({{setting, defaults[setting]}}).trials)
        QCOMPARE(trial.settings[setting], defaults[setting]);
    }
  }

  void onlyAWholeFitLosesToPopular() {
    const DatasetPtr noise = makeSynthetic({.users = 600, .items = 100, .groups = 1, .meanInteractions = 7});
    const Resolution resolution = train(*noise, makeSplit(*noise, {}), {"wmf", 64}).resolution;
    QVERIFY(modelNamed("wmf").labelFor(resolution.settings).contains(kLikePopular));
    QVERIFY(resolution.trials.front().settings["iterations"] != resolution.settings["iterations"]);
    QCOMPARE(std::ranges::find(resolution.trials, true, &Trial::chosen)->settings, resolution.settings);
  }

  void theLastStagesComeNearTheBestOfEveryCombination() {
    const DatasetPtr dataset =
        makeSynthetic({.users = 3000, .items = 150, .groups = 3, .meanInteractions = 8, .noise = 0.5});
    const TrainingData training = makeSplit(*dataset, {}).train;
    const Split validation = makeValidationSplit(training, 0);
    const auto choice = [&](const Settings& fixed) {
      return chooseSettings({"wmf", 64, 0, fixed}, training, validation, {});
    };
    double best = 0;
    for (const char* refit : {kNo, kYes}) {
      for (const double popularity : {0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 1000.0})
        best = std::max(best, choice({{"refit", refit}, {"popularity", popularity}}).score.value);
    }
    const Choice searched = choice({});
    QCOMPARE_LT(searched.resolution.trials.size(), 14U);
    QCOMPARE_LT(searched.resolution.trials.front().score, 0.95 * best);
    QCOMPARE_GE(searched.score.value, 0.99 * best);
  }

  void easeChecksItsRidgeOnThePopularItemsAndFitsAll() {
    const DatasetPtr dataset =
        makeSynthetic({.users = 3000, .items = 3600, .groups = 20, .meanInteractions = 14});
    const Resolution resolution = train(*dataset, makeSplit(*dataset, {}), {"ease"}).resolution;
    QCOMPARE_GE(resolution.trials.size(), 3U);
    for (const Trial& trial : resolution.trials) QCOMPARE(trial.settings["inverse"], "popular");
    QCOMPARE(resolution.settings["inverse"], "exact");
    QCOMPARE(resolution.settings["lambda"],
             std::ranges::find(resolution.trials, true, &Trial::chosen)->settings["lambda"]);
  }

  void tuningExploresRoughlyChoosesAWholeFitAndSaysHowFarItIs() {
    std::vector<double> shares;
    const Progress progress({}, [&](const Progress::State& state) { shares.push_back(state.share()); });
    const Resolution resolution =
        chooseSettings({"as-nmf", 70, 0, {}, true, {.budget = 9}, 10}, split_.train, validation_, progress)
            .resolution;
    QVERIFY(std::ranges::any_of(resolution.trials,
                                [](const Trial& trial) { return trial.settings["start"] == "audiences"; }));
    QCOMPARE(resolution.settings["start"], "anchored");
    QCOMPARE(std::ranges::find(resolution.trials, true, &Trial::chosen)->settings, resolution.settings);
    QCOMPARE_GT(std::set(shares.begin(), shares.end()).size(), 2 * resolution.trials.size());
    QCOMPARE_LT(shares.front(), 0.1);
    QCOMPARE_GT(shares.back(), 0.8);
  }

  // "The rank" in docs/tuning.md.
  void theRankSearchStartsAt64AndDoublesAndLooksBelow() {
    const Resolution resolution = choose({"as-nmf", kAutoRank, 0, {{"algorithm", "plain"}}});
    std::vector<int> ranks;
    ranks.reserve(resolution.trials.size());
    for (const Trial& trial : resolution.trials) ranks.push_back(trial.rank);
    // The data have four groups, so 128 gains nothing, and the neighbours of 4 are tried last.
    QCOMPARE(ranks, (std::vector{64, 128, 16, 4, 2, 8}));
    QCOMPARE(resolution.rank, 4);
  }

  void theRankFollowsThePlantedGroups() {
    const auto rankFor = [](int groups) {
      const DatasetPtr dataset = makeSynthetic({.users = 2500,
                                                .items = 10 * groups + 100,
                                                .groups = groups,
                                                .meanInteractions = 12,
                                                .noise = 0.05});
      return train(*dataset, makeSplit(*dataset, {}), {"as-nmf", kAutoRank, 0, {{"algorithm", "plain"}}})
          .resolution.rank;
    };
    QCOMPARE_LE(rankFor(3), 16);
    QCOMPARE_GE(rankFor(150), 128);
  }

  // With few items and short histories, a rank of 64 learns each history by heart.
  void defaultsDoNotFallBehindPopular() {
    const DatasetPtr dataset =
        makeSynthetic({.users = 3000, .items = 100, .groups = 1, .meanInteractions = 7});
    const double popular = ndcgOf(*dataset, {kPopularModel});
    QCOMPARE_LE(ndcgOf(*dataset, {"as-nmf", 64, 0, {{"algorithm", "plain"}}}), 0.9 * popular);
    for (const char* model : {"as-nmf", "wmf", "sisa"})
      QCOMPARE_GE(ndcgOf(*dataset, {model, 64}), 0.98 * popular);
  }

  void aLargeLeadOnFewUsersKeepsTheModel() {
    const DatasetPtr dataset =
        makeSynthetic({.users = 400, .items = 200, .groups = 4, .meanInteractions = 30});
    const Split split = makeSplit(*dataset, {.kind = SplitKind::Time});
    int withinNoise = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      Split validation = makeValidationSplit(*dataset, split.train, split.spec);
      validation.spec.seed = seed;
      sampleTestUsers(validation, 8);
      const auto scoreOf = [&](const ModelRequest& request) {
        return chooseSettings(request, split.train, validation, {});
      };
      const Score own = scoreOf({"wmf", 4, 0, {{"popularity", 0}, {"refit", kNo}}}).score;
      const Score popular = scoreOf({kPopularModel}).score;
      if (own.value < 1.2 * popular.value) continue;
      const Choice choice = scoreOf({"wmf", 4});
      QVERIFY(!modelNamed("wmf").labelFor(choice.resolution.settings).contains(kLikePopular));
      withinNoise += isSurelyBetter(choice.resolution.measure, choice.score, popular, 2) ? 0 : 1;
    }
    QVERIFY(withinNoise > 0);
  }

  void ratingsWithoutStructureGetAStrongRidge() {
    const DatasetPtr noise =
        makeSynthetic({.users = 1500, .items = 400, .meanInteractions = 10, .structureless = true});
    const Split split = makeSplit(*noise, {.task = Task::Ratings});
    const Trained trained = train(*noise, split, {"as-nmf", 16});
    QCOMPARE_GT(numberIn(trained.resolution.settings, "lambda"),
                2 * numberIn(trained.resolution.trials.front().settings, "lambda"));
    // The deviation of uniform ratings from 1 to 5 is 1.414.
    QCOMPARE_LE(validationScore(split, *trained.model, infoOf(Task::Ratings).leading).value, 1.44);
  }

  void validationIsCutAsTheTestPartWas() {
    const Dataset& data = *smallDataset();
    const Split last = makeSplit(data, {.kind = SplitKind::LeaveLast});
    const Split beforeLast = makeValidationSplit(data, last.train, last.spec);
    const Split early = makeSplit(data, {.kind = SplitKind::Time});
    const Split earlier = makeValidationSplit(data, early.train, early.spec);

    for (Index user = 0; user < data.users.size(); ++user) {
      QCOMPARE(timesOf(data, beforeLast.test, user),
               std::vector{timesOf(data, last.train.byUser, user).back()});
    }
    QCOMPARE_LE(timesOf(data, earlier.train.byUser).back(), timesOf(data, earlier.test).front());
    QCOMPARE(earlier.train.byUser.entries(), early.train.byUser.entries() * 9 / 10);
  }

  void theMethodsNameWhatWasUsed() {
    Document document = smallDocument();
    document.study.models = QStringList{"as-nmf", "ease"};
    document.study.settings = {{"as-nmf", {{"refit", kYes}}}, {"ease", {{"inverse", "sparse"}}}};
    document.study.showRank(kAutoRank);
    document = completed(document);
    const QString text = methodsParagraphs(document).join(' ');
    for (const char* phrase : {"leave-out refit", "graph regularisation", "sparse approximation",
                               "Its chosen rank", "on several random tenths of the training part"}) {
      QVERIFY2(text.contains(phrase), phrase);
    }
    QVERIFY(!text.contains("L1 penalty"));
    QCOMPARE(document.results[0].labelOf("ease"), "EASE (sparse)");
  }

  void requestsThatMakeNoSenseAreRefused() {
    const auto refusal = [](const QString& target, const QString& range) {
      return errorOf([&] {
        Study study = smallDocument().study;
        study.tuning.target = parseMeasure(target);
        applyRange(study, range);
        study.validate();
      });
    };
    QCOMPARE(refusal("sampled:hr@10", "wmf.lambda=0.1, 2"), "");
    QVERIFY(refusal("sampled:recall@10", "rank=2,4").contains("no recall"));
    QVERIFY(refusal("rmse", "rank=2,4").contains("ranking task"));
    QVERIFY(refusal("ndcg", "rank=2,4").contains("needs a K"));
    QVERIFY(refusal("ndcg@5", "rank=4,2").contains("low to high"));
    QVERIFY(refusal("ndcg@5", "wmf.weight=0.5,2").contains("from 0 to 1"));
    QVERIFY(refusal("ndcg@5", "wmf.refit=0,1").contains("no number"));
    QVERIFY(refusal("ndcg@5", "lambda=0,1").contains("MODEL.SETTING"));
  }
};

ASNMF_REGISTER_TEST(TuningTest)

}  // namespace asnmf::test

#include "tuning_test.moc"

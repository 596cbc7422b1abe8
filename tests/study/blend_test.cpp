#include <QJsonDocument>

#include <tbb/task_arena.h>

#include <cmath>

#include "core/base/random.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"
#include "core/kernels/dense.h"
#include "core/report/study/study_report.h"
#include "core/running/runner.h"
#include "core/study_file/saved_fields.h"
#include "core/study_file/study_file.h"
#include "core/tuning/blend_weights.h"
#include "tests/support/reading.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class BlendTest : public QObject {
  Q_OBJECT

  using Features = std::map<Index, std::vector<double>>;  // By candidate.

  // Each choice is of a taste, a fashion, or the user's own past, so that no one model knows them all.
  static DatasetPtr shopLog() {
    Random random(3);
    QByteArray text = "user,item,timestamp\n";
    std::map<int, std::vector<int>> bought;
    for (int event = 0; event < 9000; ++event) {
      const int user = random.below(300);
      std::vector<int>& own = bought[user];
      const int kind = random.below(own.empty() ? 4 : 5);
      const int item = kind < 3   ? 6 * random.below(1 + random.below(40)) + user % 6
                       : kind < 4 ? (event / 3000 * 77 + 200 + random.below(8)) % 240
                                  : own[random.below(static_cast<int>(own.size()))];
      own.push_back(item);
      text += QString("%1,%2,%3\n").arg(user).arg(item).arg(1'700'000'000 + 60 * event).toUtf8();
    }
    return test::loadBytes(text);
  }

  const DatasetPtr dataset_ = shopLog();
  const Measure ndcg_{Protocol::Full, Metric::Ndcg, 10};

  static Study studyOf(SplitKind split, Seen seen = Seen::Excluded) {
    Study study = test::smallDocument().study;
    study.split = split;
    study.seen = seen;
    study.rates = {80};
    study.repeats = 1;
    study.models = QStringList{kBlendModel};
    study.showRank(6);
    return study;
  }

  FitRequest requestOf(const Study& study, const QString& model = kBlendModel) const {
    return study.fitRequest(*dataset_, study.shownCell(model));
  }

  static std::vector<float> scoresOf(const FittedModel& model, Index user, Index items) {
    ScoreRequest request{user, indicesBelow(items)};
    model.score({&request, 1}, {});
    return request.scores;
  }

  // By user, straight from the definition. These data have too few users for the spreads to be sampled.
  static std::vector<Features> plainFeatures(const TrainingData& data, std::vector<BlendMember> members) {
    std::vector<Features> features(data.users());
    std::vector<std::vector<double>> deviations(members.size(), std::vector<double>(data.users()));
    for (std::size_t member = 0; member < members.size(); ++member) {
      members[member].train(data, 0, {});
      for (const Index user : occupiedRows(data.byUser)) {
        const std::vector<float> scores = scoresOf(*members[member].fit, user, data.items());
        std::vector<Index> items = occupiedRows(data.byItem);
        std::erase_if(items, [&](Index item) { return data.hidden().row(user).contains(item); });
        std::ranges::stable_sort(items, std::greater(), [&](Index item) { return scores[item]; });
        std::vector<double> top;
        for (const Index item : std::span(items).first(50)) {
          features[user][item];
          top.push_back(scores[item]);
        }
        deviations[member][user] = std::sqrt(squaredDeviations(top) / 50);
      }
    }
    for (std::size_t member = 0; member < members.size(); ++member) {
      const double usual = average(deviations[member]) * data.users() / data.byUser.nonEmptyRows();
      for (Index user = 0; user < data.users(); ++user) {
        const std::vector<float> scores = scoresOf(*members[member].fit, user, data.items());
        for (auto& [item, row] : features[user]) {
          const auto isAhead = [&, own = scores[item]](const auto& other) {
            return scores[other.first] > own;
          };
          row.push_back(std::asinh(scores[item] / (deviations[member][user] + usual)));
          row.push_back(-std::log(2 + std::ranges::count_if(features[user], isAhead)));
        }
      }
    }
    return features;
  }

  static std::vector<double> weightsOf(const std::vector<BlendMember>& members) {
    std::vector<double> weights;
    for (const BlendMember& member : members)
      weights.insert(weights.end(), {member.scoreWeight, member.positionWeight});
    return weights;
  }

  static double sumOf(const std::vector<double>& row, const std::vector<double>& weights) {
    return std::inner_product(row.begin(), row.end(), weights.begin(), 0.0);
  }

 private Q_SLOTS:
  void scoresAreTheWeightedFeaturesAndOtherItemsComeLast() {
    const Split split = makeSplit(*dataset_, {.kind = SplitKind::Time});
    const std::vector<BlendMember> members{{&modelNamed("ease"), 0, {{"lambda", 50}}, 0.7, 0.2},
                                           {&modelNamed("trending"), 0, {}, 0, 0.5},
                                           {&modelNamed(kPopularModel), 0, {}, -0.3, 0.1}};
    const FittedPtr blend =
        modelNamed(kBlendModel).train(split.train, {.settings = settingsOfBlend(members)}, {});
    const std::vector<Features> features = plainFeatures(split.train, members);
    for (const Index user : occupiedRows(split.train.byUser)) {
      const std::vector<float> scores = scoresOf(*blend, user, split.train.items());
      float lowest = INFINITY;
      for (const auto& [item, row] : features[user]) {
        QCOMPARE_LT(std::abs(scores[item] - sumOf(row, weightsOf(members))), 1e-4);
        lowest = std::min(lowest, scores[item]);
      }
      for (Index item = 0; item < split.train.items(); ++item)
        QVERIFY(features[user].contains(item) || scores[item] < lowest);
    }
  }

  void theWeightsMinimiseTheSoftmaxLoss() {
    Study study = studyOf(SplitKind::Time);
    study.settings[kBlendModel] = {{"as-nmf", kNo}, {"ease", kNo}, {"rp3beta", kNo}, {"seq-ease", kNo}};
    const Split split = makeSplit(*dataset_, requestOf(study).splitSpec());
    const Split validation = validationSplit(*dataset_, split.train, requestOf(study));
    const std::vector<BlendMember> members =
        membersOfBlend(chooseSettings(requestOf(study), split.train, validation, {}).resolution.settings);
    QCOMPARE(members.size(), 3U);
    const std::vector<Features> features = plainFeatures(validation.train, members);
    const auto lossAt = [&](const std::vector<double>& weights) {
      double loss = sumOf(weights, weights) / 2;
      for (const Index user : scoredUsers(validation)) {
        double total = 0;
        std::vector<double> hits;
        for (const auto& [item, row] : features[user]) {
          total += std::exp(sumOf(row, weights));
          if (validation.test.row(user).contains(item)) hits.push_back(sumOf(row, weights));
        }
        if (!hits.empty()) loss += std::log(total) - average(hits);
      }
      return loss;
    };
    const std::vector<double> learnt = weightsOf(members);
    for (std::size_t k = 0; k < learnt.size(); ++k) {
      for (const double change : {-0.01, 0.01}) {
        std::vector<double> moved = learnt;
        moved[k] += change;
        if (moved[k] >= 0 || members[k / 2].model->identity().name == kPopularModel)
          QCOMPARE_GT(lossAt(moved), lossAt(learnt));
      }
    }
  }

  void itBeatsEachMemberWhereTheyKnowDifferentThings() {
    for (const Seen seen : {Seen::Excluded, Seen::Allowed}) {
      const Study study = studyOf(SplitKind::Time, seen);
      Trainer trainer(1 << 26);
      const auto split = trainer.split(*dataset_, requestOf(study).splitSpec(), {});
      const auto scoreOf = [&](const QString& model) {
        return validationScore(*split, *trainer.fit(*dataset_, requestOf(study, model), nullptr, {})->model,
                               ndcg_)
            .value;
      };
      const double blended = scoreOf(kBlendModel);
      for (const Model* member : blendModels({}, true, seen)) {
        // The blend has left its members' fits for the study.
        QVERIFY(trainer.cache().peek<Trained>(requestOf(study, member->identity().name).key()) != nullptr);
        QCOMPARE_GT(blended, scoreOf(member->identity().name));
      }
    }
  }

  void sharingFitsAndThreadsChangeNoBit_data() {
    QTest::addColumn<SplitKind>("kind");
    for (const SplitKind kind : {SplitKind::Random, SplitKind::LeaveLast, SplitKind::NewUsers})
      QTest::newRow(infoOf(kind).name) << kind;
  }
  void sharingFitsAndThreadsChangeNoBit() {
    QFETCH(SplitKind, kind);
    const FitRequest request = requestOf(studyOf(kind));
    Trainer trainer(1 << 26);
    const auto shared = trainer.fit(*dataset_, request, nullptr, {});
    const auto data = trainer.data(*dataset_, request, {});
    const Trained alone =
        tbb::task_arena(1).execute([&] { return trainModel(*dataset_, *data, request, nullptr, {}); });
    QCOMPARE(toJson(alone.resolution), toJson(shared->resolution));
    QCOMPARE(scoresOf(*alone.model, 7, data->items()), scoresOf(*shared->model, 7, data->items()));
    QCOMPARE(std::ranges::count(shared->resolution.trials, Settings{{"alone", "seq-ease"}}, &Trial::settings),
             infoOf(kind).usesTimes ? 1 : 0);
  }

  void aSavedStudyShowsItsWeightsAndRepeatsThem() {
    Document document = test::smallDocument();
    document.study = studyOf(SplitKind::UserTime);
    const Document opened = test::reopened(test::completed(document));
    const std::vector<BlendMember> members =
        membersOfBlend(opened.results[0].current(opened.study.shownCell("blend"))->resolution.settings);
    const Table shown = settingsTable(opened, 0);
    QCOMPARE(shown.rows.at(members.size()).at(0).text, "Blend: " + members.back().model->identity().label);
    QCOMPARE(shown.rows.at(1).at(1).text, describeSettings({{"position weight", members[0].positionWeight},
                                                            {"score weight", members[0].scoreWeight}}));

    Trainer trainer(0);
    const DatasetResults again =
        runStudy(opened.study, 0, *test::smallDataset(), opened.results[0], trainer, {}, {}, Rerun::AllSaved);
    const CellKey key = opened.study.shownCell(kBlendModel);
    QVERIFY(again.current(key)->hasUserScores());
    QCOMPARE(again.current(key)->resolution.settings, opened.results[0].current(key)->resolution.settings);
    QCOMPARE(again.current(key)->scores.at(ndcg_).value,
             opened.results[0].current(key)->scores.at(ndcg_).value);
  }

  void theDefaultStudyHasTheModelsThatSuitItsSplit() {
    Study study;
    const auto added = [&, usual = study.builtInModels()] {
      QStringList names = study.builtInModels();
      names.removeIf([&](const QString& name) { return usual.contains(name); });
      return names.join(' ');
    };
    QVERIFY(study.whyUnsuited(modelNamed("trending")).contains("needs a split by time"));
    QVERIFY(study.suits(modelNamed(kBlendModel)) && !study.builtInModels().contains(kBlendModel));
    study.split = SplitKind::LeaveLast;
    QCOMPARE(added(), "seq-ease seq-nmf trending");
    QVERIFY(study.whyUnsuited(modelNamed("again")).contains("seen items allowed"));
    study.seen = Seen::Allowed;
    QCOMPARE(added(), "seq-ease seq-nmf trending again");
  }

  void theGraphModelsJoinWithoutTimeAndANetworkKeepsItsRank() {
    const auto joins = [](const char* name, bool isByTime) {
      return std::ranges::count(blendModels({}, isByTime, Seen::Excluded), &modelNamed(name)) > 0;
    };
    QVERIFY(joins("gf-cf", false) && joins("xsimgcl", false) && !joins("xsimgcl", true) &&
            !joins("lightgcn", false));
    QCOMPARE(rankInBlend(modelNamed("xsimgcl"), kAutoRank), 64);
    QCOMPARE(rankInBlend(modelNamed("xsimgcl"), 512), 64);
    QCOMPARE(rankInBlend(modelNamed("xsimgcl"), 8), 8);
    QCOMPARE(rankInBlend(modelNamed("wmf"), kAutoRank), kAutoRank);
  }

  void aBaselinesLabelStaysFreeForTheUsersOwnRunOfIt() {
    QCOMPARE(test::errorOf([] { Study().requireFreeName("LightGCN"); }), "");
    QCOMPARE(modelLabel("LightGCN"), "LightGCN (outside)");
    QVERIFY(test::errorOf([] { Study().requireFreeName("lightgcn"); }).contains("already is a model"));
  }

  void aSavedModelKeepsItsResultsWhenABuiltInOneTakesItsName() {
    const Document usual = readStudy(test::fixture("version-3.asnmf"));
    for (const char* file : {"version-3.asnmf", "version-4.asnmf"}) {
      QJsonObject saved = QJsonDocument::fromJson(test::readFile(test::fixture(file))
                                                      .replace("\"Mine\"", "\"blend\"")
                                                      .replace("\"No graph\"", "\"again\""))
                              .object();
      QJsonObject results = saved.value("results")[0].toObject();
      QJsonArray cells;
      for (QJsonObject cell : objectsIn(results.value("cells"), "cells")) {
        if (!cell.take("checksum").isUndefined()) cell["checksum"] = toJson(digest(cell));
        cells.append(cell);
      }
      results["cells"] = cells;
      saved["results"] = QJsonArray{results};
      const Document opened = readStudy(test::savedAs("renamed.asnmf", QJsonDocument(saved).toJson()));
      QCOMPARE(opened.shownModels(),
               (QStringList{"as-nmf", "again (variant)", "popular", "blend (outside)"}));
      QCOMPARE(opened.study.settingsOf("again (variant)"), usual.study.settingsOf("No graph"));
      for (const CellKey& key : opened.study.cells(0))
        QVERIFY2(opened.results[0].current(key) != nullptr, file);
    }
  }
};

ASNMF_REGISTER_TEST(BlendTest)

}  // namespace asnmf

#include "blend_test.moc"

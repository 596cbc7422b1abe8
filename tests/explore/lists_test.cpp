#include <QBuffer>

#include <numeric>
#include <set>

#include "core/data/synthetic.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"
#include "core/explore/convergence.h"
#include "core/explore/factors.h"
#include "core/explore/forgetting.h"
#include "core/explore/list_files.h"
#include "core/explore/list_tables.h"
#include "core/models/factor_model.h"
#include "tests/explore/fold_in_overlap.h"
#include "tests/support/studies.h"
#include "tests/support/test_main.h"

namespace asnmf {

class ListsTest : public QObject {
  Q_OBJECT

  Trainer trainer_{100'000'000};

  static Study studyOf(Task task, int rank = 4) {
    Study study;
    study.task = task;
    study.showRank(rank);
    return study;
  }

  Recommender train(const QString& model, Task task = Task::Ranking, TrainedOn part = TrainedOn::AllData,
                    const DatasetPtr& dataset = test::smallDataset()) {
    return trainRecommender(trainer_, dataset, studyOf(task), model, part);
  }

  static double scoreOf(const Recommender& recommender, Index user, Index item) {
    ScoreRequest request{user, {item}};
    recommender.fitted().score({&request, 1}, {});
    return request.scores[0];
  }

  // The cells of a CSV file without quotes, header first.
  static QList<QByteArrayList> written(const std::function<void(QIODevice&)>& write) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    write(buffer);
    QList<QByteArrayList> rows;
    for (const QByteArray& line : buffer.data().trimmed().split('\n')) rows.append(line.split(','));
    return rows;
  }

 private Q_SLOTS:
  void aListHoldsTheBestItemsThatTheUserLacks() {
    for (const Model* model : allModels()) {
      if (!Study().suits(*model)) continue;
      const Recommender recommender = train(model->identity().name);
      std::vector<double> scores;
      for (Index item = 0; item < recommender.data->items(); ++item) {
        if (recommender.dataset->pairs.row(7).contains(item) || recommender.data->byItem.row(item).empty())
          continue;
        scores.push_back(scoreOf(recommender, 7, item));
      }
      std::ranges::sort(scores, std::greater());
      const TopList list = listForUser(recommender, 7, {1'000'000});
      QCOMPARE(list.entries.size(), scores.size());
      for (std::size_t place = 0; place < scores.size(); ++place) {
        QVERIFY(std::abs(list.entries[place].score - scores[place]) < 1e-4);
        QVERIFY(std::abs(scoreOf(recommender, 7, list.entries[place].index) - scores[place]) < 1e-4);
      }
    }
  }

  void aFoldedInHistoryGivesNineOfTheTrainedTopTen() {
    const DatasetPtr sample = makeSynthetic();
    for (const Task task : {Task::Ranking, Task::Ratings}) {
      const double kept = test::foldInOverlap(
          trainRecommender(trainer_, sample, studyOf(task, 64), "as-nmf", TrainedOn::AllData), 5);
      QVERIFY2(kept >= 9, qPrintable(QString::number(kept)));
    }
  }

  void aNewUserGetsItemsOfTheTickedGroup() {
    const TopList list = listForNewcomer(train("as-nmf"), IdKind::User, {{1, 5}, {5, 5}, {9, 5}}, {});
    QCOMPARE(list.entries.size(), 10U);
    for (const Suggestion& entry : list.entries) QVERIFY(entry.index % 4 == 1 && entry.index > 9);
  }

  void aNewItemsPredictionsFollowItsRatingsAndStayOnTheScale() {
    const Recommender recommender = train("as-nmf", Task::Ratings);
    const auto predicted = [&](float rating) {
      KnownValues known;
      for (Index user = 0; user < 30; ++user) known[user] = rating;
      return listForNewcomer(recommender, IdKind::Item, known, {1000});
    };
    const TopList loved = predicted(5);
    QCOMPARE(loved.entries.size(), 120U);
    QVERIFY(loved.entries.front().score <= 5 && loved.entries[60].score > 4);
    QCOMPARE(loved.largestLoss, 750.0);
    QVERIFY(*loved.loss > 0 && *loved.loss < 75);
    const TopList hated = predicted(1);
    QVERIFY(hated.entries.front().score < 2 && hated.entries.back().score >= 1);
  }

  void theMarkedHitsAreTheEvaluationsHits() {
    const std::vector models{train("as-nmf", Task::Ranking, TrainedOn::Split)};
    const Split& split = *models[0].split;
    double recall = 0;
    int scored = 0;
    for (Index user = 0; user < split.test.rows(); ++user) {
      if (split.test.row(user).empty() || split.train.byUser.row(user).empty()) continue;
      const Table table = userLists(models, user, 0, {}).table;
      const auto hits =
          std::ranges::count_if(table.rows, [](const auto& row) { return row[0].text.startsWith("✓"); });
      QCOMPARE(table.columns[1], QString("%1✓").arg(hits));
      recall += static_cast<double>(hits) / split.test.row(user).size();
      ++scored;
    }
    const Measure measure{Protocol::Full, Metric::Recall, 10};
    QVERIFY(recall > 0);
    QVERIFY(std::abs(recall / scored - evaluate(split, models[0].fitted(), {10}).at(measure).value) < 1e-6);
  }

  void theFactorsPartsAddUpToTheScore() {
    const FactorReader factors(train("as-nmf"));
    const Factors& fit = factors.recommender().factors();
    const TopList list = listForUser(factors.recommender(), 3, {});
    for (const auto& [item, score, because] : list.entries) {
      double sum = 0;
      for (const auto& [factor, share] : factors.partsOfScore(fit.users.row(3), item)) {
        QVERIFY(std::abs(share * score - fit.users(3, factors.column(factor)) *
                                             fit.items(item, factors.column(factor))) < 1e-5);
        sum += share;
      }
      QVERIFY(std::abs(sum - 1) < 1e-9);
    }
  }

  void eachLearntFactorIsOnePlantedGroup() {
    Study study = studyOf(Task::Ranking);
    study.settings["as-nmf"]["popularity"] = 0.0;  // That factor spans all groups.
    const FactorReader factors(
        trainRecommender(trainer_, test::smallDataset(), study, "as-nmf", TrainedOn::AllData));
    std::set<Index> groups;
    for (int factor = 0; factor < factors.count(); ++factor) {
      for (const Index item : factors.topItems(factor, 5))
        QCOMPARE(item % 4, factors.topItems(factor, 1)[0] % 4);
      groups.insert(factors.topItems(factor, 1)[0] % 4);
    }
    QCOMPARE(groups.size(), 4U);
  }

  void aNeighbourModelsListIsExplainedByTheHistory() {
    for (const char* model : {"ease", "item-knn", "rp3beta"}) {
      const Recommender recommender = train(model);
      for (const TopList& list : {listForUser(recommender, 3, {}),
                                  listForNewcomer(recommender, IdKind::User, {{1, 5}, {5, 5}}, {})}) {
        const Table table = listTable(recommender, list, {});
        QCOMPARE(table.columns.last(), "Because of");
        for (std::size_t row = 0; const auto& [item, score, because] : list.entries) {
          const Matrix matrix =
              list.model->partsFromHistory(*recommender.data, list.owner, list.history.row(0), {&item, 1});
          const std::span parts(matrix.row(0), matrix.columns());
          QVERIFY(std::abs(std::accumulate(parts.begin(), parts.end(), 0.0) - score) < 1e-4);
          QVERIFY(table.rows[row++].back().text.startsWith(recommender.dataset->itemLabel(
              list.history.indices[std::ranges::max_element(parts) - parts.begin()])));
        }
      }
      QVERIFY(test::errorOf([&] {
                listForNewcomer(recommender, IdKind::Item, {{1, 5}}, {});
              }).contains("cannot score a new item"));
    }
  }

  void aFactorModelsReasonIsAnItemWhoseRemovalCostsPlaces() {
    for (const char* model : {"as-nmf", "wmf", "bpr", "sisa"}) {
      const Recommender recommender = train(model);
      // Items 1 and 5 are of one planted group, and 2 and 6 of another.
      const KnownValues known{{1, 5}, {2, 5}, {5, 5}, {6, 5}};
      const TopList list = listForNewcomer(recommender, IdKind::User, known, {});
      std::ptrdiff_t placesLost = 0;
      for (std::ptrdiff_t place = 0; const auto& [item, score, because] : list.entries) {
        QVERIFY(because && known.contains(*because));
        QCOMPARE(*because % 4, item % 4);
        KnownValues others = known;
        others.erase(*because);
        const TopList without =
            listForNewcomer(recommender, IdKind::User, others, {.length = 1000, .excluded = {*because}});
        placesLost +=
            std::ranges::find(without.entries, item, &Suggestion::index) - without.entries.begin() - place++;
      }
      QVERIFY2(placesLost > std::ssize(list.entries), model);
    }
  }

  void reasonsHoldAfterARefitAndWithAFactorForPopularity() {
    // An item's group is its index modulo 12.
    const DatasetPtr sample = makeSynthetic();
    for (const char* model : {"as-nmf", "wmf", "sisa"}) {
      Study study = studyOf(Task::Ranking, 64);
      study.settings[model] = {{"refit", "yes"}, {"popularity", 0.3}};
      const Recommender recommender = trainRecommender(trainer_, sample, study, model, TrainedOn::AllData);
      const TopList list = listForNewcomer(recommender, IdKind::User, {{0, 5}, {1, 5}}, {4});
      for (const Suggestion& entry : list.entries) QCOMPARE(entry.because.value_or(-1), entry.index % 12);

      // The parts of a long history are many, and near the score without its part for popularity.
      const TopList own = listForUser(recommender, 0, {1});
      const auto [item, score, because] = own.entries.front();
      const Matrix matrix = own.model->partsFromHistory(*recommender.data, 0, own.history.row(0), {&item, 1});
      const std::span parts(matrix.row(0), matrix.columns());
      const Matrix& items = recommender.factors().items;
      const double personal = score - items(item, items.columns() - 1);
      const double sum = std::accumulate(parts.begin(), parts.end(), 0.0);
      QVERIFY2(std::ranges::max(parts) < sum / 3, model);
      // SISA's row is five fits side by side, so its parts keep their order but not that sum.
      if (model != QString("sisa")) QVERIFY2(std::abs(sum / personal - 1) < 0.35, model);
    }
  }

  void aModelThatIgnoresTheHistoryHasNoReasonsAndNoSimilarItems() {
    for (const Recommender& model : {train(kPopularModel), train("biases", Task::Ratings)}) {
      for (const Suggestion& entry : listForUser(model, 3, {}).entries) QVERIFY(!entry.because);
      QVERIFY(test::errorOf([&] { listSimilarTo(model, 1, {}); }).contains("no similar items"));
    }
  }

  void similarItemsAreOfTheSameGroup() {
    for (const char* model : {"as-nmf", "wmf", "bpr", "ease", "item-knn", "rp3beta", "blend"}) {
      const TopList list = listSimilarTo(train(model), 5, {3});
      QCOMPARE(list.entries.size(), 3U);
      for (const Suggestion& entry : list.entries) QVERIFY2(entry.index % 4 == 1 && entry.index != 5, model);
    }
  }

  void anExcludedItemIsNeitherListedNorAReasonAndItsPlaceIsFilled() {
    const Recommender recommender = train("as-nmf");
    const TopList usual = listForUser(recommender, 3, {11});
    const Index reason = usual.entries[1].because.value();
    const TopList list = listForUser(recommender, 3, {.excluded = {usual.entries[0].index, reason}});
    QVERIFY(std::ranges::equal(list.entries, std::span(usual.entries).subspan(1), {}, &Suggestion::index,
                               &Suggestion::index));
    for (const Suggestion& entry : list.entries) QVERIFY(entry.because && entry.because != reason);
  }

  void aHeldOutUserIsFoldedIn() {
    Study study = studyOf(Task::Ranking);
    study.split = SplitKind::NewUsers;
    const Recommender recommender =
        trainRecommender(trainer_, test::smallDataset(), study, "ease", TrainedOn::Split);
    const Index user = scoredUsers(*recommender.split).front();
    const TopList list = listForUser(recommender, user, {});
    QVERIFY(recommender.split->newHistories.row(user).contains(list.entries.front().because.value()));
  }

  void popularityDecidesWhereAModelKnowsNothing() {
    // User 0 has items 0 and 1, which nobody else has.
    Dataset edited = *test::smallDataset();
    edited.pairs = {edited.items.size(), {0}, {}, {}};
    edited.pairs.append(0, 5);
    edited.pairs.append(1, 5);
    edited.pairs.endRow();
    for (Index user = 1; user < edited.users.size(); ++user) {
      for (const Index item : test::smallDataset()->pairs.row(user).indices) {
        if (item > 1) edited.pairs.append(item, 5);
      }
      edited.pairs.endRow();
    }
    edited.isInteraction.assign(edited.pairs.entries(), 1);
    edited.times.clear();
    const DatasetPtr dataset = share(edited);
    const TopList popular =
        listForUser(train(kPopularModel, Task::Ranking, TrainedOn::AllData, dataset), 0, {});
    for (const char* model : {"as-nmf", "wmf", "bpr", "ease", "item-knn"}) {
      const TopList list = listForUser(train(model, Task::Ranking, TrainedOn::AllData, dataset), 0, {});
      QVERIFY(std::ranges::equal(list.entries, popular.entries, {}, &Suggestion::index, &Suggestion::index));
      QVERIFY(list.notes.join(' ').contains("most popular items"));
    }
  }

  void theBestModelIsNamedWithItsLeadAndTrainedOnAllTheData() {
    const Recommender best = train(kBestModel);
    QVERIFY(best.request().model != kPopularModel);
    QCOMPARE(best.request().tune, best.request().model != kBlendModel);
    const auto candidates = std::ranges::count_if(
        allModels(), [](const Model* model) { return Study().suits(*model) && !model->stopsOnValidation(); });
    QVERIFY2(best.provenance().contains(
                 QRegularExpression(QString("the best of %1 models.*% better than Popular").arg(candidates))),
             qPrintable(best.provenance()));
    QCOMPARE(best.data->byUser.entries(), test::smallDataset()->interactions());
    QVERIFY(best.advice.warning.isEmpty());
    const Recommender tuned = train(kBestFactorModel);
    QVERIFY(tuned.fitted().factors() != nullptr && tuned.request().tune);
    QCOMPARE(tuned.fitted().settings(),
             std::ranges::find(tuned.trained->resolution.trials, true, &Trial::chosen)->settings);
  }

  void everyOutputSaysWhenAModelIsBehindPopular() {
    Study study = studyOf(Task::Ranking, 64);
    study.settings["wmf"] = {{"algorithm", "plain"}, {"lambda", 0.0001}};
    const DatasetPtr dataset =
        makeSynthetic({.users = 1000, .items = 100, .groups = 1, .meanInteractions = 7});
    const Recommender poor = trainRecommender(trainer_, dataset, study, "wmf", TrainedOn::AllData);
    const TopList list = listForUser(poor, 0, {});
    QVERIFY(list.notes.join(' ').contains("WMF is clearly behind Popular"));
    QVERIFY(listTable(poor, list, {}).stamp.contains("behind Popular"));
    QVERIFY(firstListsTable(poor, {}).stamp.contains("behind Popular"));
    for (const ListFormat format : {ListFormat::Csv, ListFormat::Json}) {
      const auto says = [](const QList<QByteArrayList>& rows) {
        return std::ranges::any_of(
            rows, [](const QByteArrayList& row) { return row.join().contains("behind Popular"); });
      };
      QVERIFY(says(written([&](QIODevice& out) { writeList(out, poor, list, format); })));
      QVERIFY(says(written([&](QIODevice& out) { writeAllLists(out, poor, IdKind::User, {1}, format); })));
    }
    QVERIFY(
        trainRecommender(trainer_, dataset, study, "as-nmf", TrainedOn::AllData).advice.warning.isEmpty());
  }

  void theFactorFilesMultiplyToTheListedScoresOnANegativeScale() {
    Dataset centred = *test::smallDataset();
    for (float& value : centred.pairs.values) value -= 3;
    const Recommender recommender =
        train("as-nmf", Task::Ratings, TrainedOn::AllData, share(std::move(centred)));
    const auto users = written([&](QIODevice& out) { writeFactors(out, recommender, IdKind::User); });
    const auto items = written([&](QIODevice& out) { writeFactors(out, recommender, IdKind::Item); });
    const auto lists =
        written([&](QIODevice& out) { writeAllLists(out, recommender, IdKind::User, {3}, ListFormat::Csv); });
    QCOMPARE(items[0].join(','), "item,title,factor_1,factor_2,factor_3,factor_4,offset");
    QCOMPARE(lists[0].join(','), "user,position,item,title,score,because_of,because_of_title");
    QCOMPARE(lists.size(), 1 + 3 * 150);
    for (const QByteArrayList& row : lists.mid(1)) {
      double score = 0;
      for (int k = 0; k < 5; ++k)
        score += users[row[0].toInt()][1 + k].toDouble() * items[row[2].toInt()][2 + k].toDouble();
      QVERIFY(std::abs(std::clamp(score, -2.0, 2.0) - row[4].toDouble()) < 1e-4);
    }
  }

  void forgettingInTurnEqualsRetraining() {
    const Forgetting twice = forgetAndCompare(forgetAndCompare({train(kForgettingModel)}, 2), 9);
    QVERIFY(twice.forgotten[0].identical && twice.forgotten[1].identical);
    QCOMPARE(historyTable(twice.sisa, 2).rows[0].back().text, "forgotten");
    QCOMPARE(historyTable(twice.sisa, 3).rows[0].back().text, "training");
    QVERIFY(test::errorOf([&] { forgetAndCompare(twice, 2); }).contains("nothing to forget"));
  }

  void bothSolversDescendToTheSameObjective() {
    const Convergence convergence =
        measureConvergence(trainer_, *test::smallDataset(), studyOf(Task::Ranking));
    QCOMPARE(convergence.runs.size(), 2U);
    for (const SolverRun& run : convergence.runs) {
      for (std::size_t step = 1; step < run.steps.size(); ++step)
        QVERIFY(run.steps[step].objective <= run.steps[step - 1].objective * 1.00001);
      QCOMPARE(run.steps.back().iteration, run.settings["iterations"].toInt());
    }
    QVERIFY(std::abs(convergence.runs[0].steps.back().objective / convergence.runs[1].steps.back().objective -
                     1) < 0.02);
  }

  void anUnknownIdIsNamedWithItsNearMatches() {
    const auto problem = [](IdKind kind, const QString& id) {
      return test::errorOf([&] { requireId(*test::smallDataset(), kind, id); });
    };
    QVERIFY(problem(IdKind::User, " 42 ").isEmpty());
    QVERIFY(problem(IdKind::User, "042").contains(R"("042". Near match: "42".)"));
    QVERIFY(problem(IdKind::User, "42.0").contains(R"(Near match: "42".)"));
    QVERIFY(problem(IdKind::Item, "mystery FILM 40").contains(R"("158" (Mystery film 40))"));
    QVERIFY(problem(IdKind::User, "160").contains("One of its items has that id"));
    QVERIFY(problem(IdKind::User, "%1<b>").contains(R"("%1<b>". Its ids run from "1" to "150".)"));
  }

  void ratingsThatMakeNoSenseAreRefused() {
    const auto problem = [](const QString& text) {
      return test::errorOf([&] { parseRated(*test::smallDataset(), IdKind::Item, {text}); });
    };
    QVERIFY(problem("1=5,2=1.5").isEmpty());
    QVERIFY(problem("1=6").contains("from 1 to 5"));
    QVERIFY(problem("1=nan").contains("from 1 to 5"));
    QVERIFY(problem("1").contains("not an id and its rating"));
    QVERIFY(problem("1=2,1=3").contains("two different ratings"));
    QVERIFY(problem(",").contains("empty"));
  }
};

ASNMF_REGISTER_TEST(ListsTest)

}  // namespace asnmf

#include "lists_test.moc"

#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

#include "app/commands.h"
#include "app/console.h"
#include "core/base/text.h"
#include "core/bounds/bounds.h"
#include "core/report/stability/bound_line.h"

namespace asnmf {
namespace {

struct BoundRequest {
  BoundInputs inputs;
  std::optional<double> maxLoss;
  bool json = false;
};

void requireValidInputs(const BoundInputs& inputs) {
  for (const auto& [option, value] : {std::pair{"--norm-x", inputs.normX},
                                      {"--norm-u", inputs.normU},
                                      {"--max-loss", inputs.maxLoss},
                                      {"--risk", inputs.risk}}) {
    if (!(value >= 0)) throw Error(QString("%1 must be at least 0, not %2.").arg(option, formatExact(value)));
  }
  for (const auto& [option, value] : {std::pair<const char*, double>{"--rank", inputs.rank},
                                      {"--users", inputs.users},
                                      {"--items", inputs.items}}) {
    if (value >= 1 && value == std::floor(value)) continue;
    throw Error(QString("%1 must be a whole number of at least 1, not %2.").arg(option, formatExact(value)));
  }
  if (!(inputs.delta > 0 && inputs.delta < 1))
    throw Error(QString("--delta must be above 0 and below 1, not %1.").arg(formatExact(inputs.delta)));
}

void printBounds(const BoundRequest& request) {
  BoundInputs inputs = request.inputs;
  inputs.maxLoss = request.maxLoss.value_or(inputs.normX * inputs.normX);
  requireValidInputs(inputs);
  const Bounds bounds = paperBounds(inputs);
  if (!std::isfinite(bounds.boundUpdated)) throw Error("These values give a bound too large to compute.");
  if (request.json) {
    const QJsonObject values{{"beta_fixed", bounds.betaFixed},
                             {"beta_updated", bounds.betaUpdated},
                             {"bound_fixed", bounds.boundFixed},
                             {"bound_updated", bounds.boundUpdated}};
    printLine(QString::fromUtf8(QJsonDocument(values).toJson(QJsonDocument::Compact)));
    return;
  }
  for (const LineKind line :
       {LineKind::BetaFixed, LineKind::BetaUpdated, LineKind::BoundFixed, LineKind::BoundUpdated}) {
    printLine(labelOf(line).leftJustified(30) + QString::number(lineValue(line, inputs), 'g', 10));
  }
  if (bounds.boundFixed >= inputs.maxLoss) {
    printLine(QString("No loss can pass M = %1, so neither bound says anything.")
                  .arg(QString::number(inputs.maxLoss, 'g', 10)));
  }
}

}  // namespace

void addBoundCommand(CLI::App& program) {
  CLI::App* command =
      program.add_subcommand("bound", "Compute the paper's β and bounds from their inputs, without data");
  const auto request = std::make_shared<BoundRequest>();
  BoundInputs& inputs = request->inputs;
  command->add_option("--norm-x", inputs.normX, "The largest norm of an item's column")
      ->required()
      ->type_name("R");
  command->add_option("--rank", inputs.rank, "The number of factors")->required()->type_name("r");
  command->add_option("--norm-u", inputs.normU, "The norm of the basis; √r for unit columns")
      ->required()
      ->type_name("U");
  command->add_option("--users", inputs.users, "The length of a column")->required()->type_name("m");
  command->add_option("--items", inputs.items, "The number of training columns")->required()->type_name("n");
  command->add_option("--max-loss", request->maxLoss, "The largest possible loss (default R²)")
      ->type_name("M");
  command->add_option("--risk", inputs.risk, "The mean training loss (default 0)")->type_name("X");
  command->add_option("--delta", inputs.delta, "The chance that a bound fails (default 0.05)")
      ->type_name("D");
  command->add_flag("--json", request->json,
                    "Print beta_fixed, beta_updated, bound_fixed and bound_updated as JSON");
  command->footer(
      "Example:\n  asnmf bound --norm-x 24 --rank 32 --norm-u 5.5 --users 943 --items 1682 --risk 16");
  command->callback([request] { printBounds(*request); });
}

}  // namespace asnmf

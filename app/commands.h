#pragma once

#include <CLI/CLI.hpp>

namespace asnmf {

// Each adds one subcommand, whose callback does the work and throws Error on bad input. A QApplication
// exists by then, on the offscreen platform.
void addInspectCommand(CLI::App& program);
void addGetCommand(CLI::App& program);
void addRunCommand(CLI::App& program);
void addSplitsCommand(CLI::App& program);
void addStabilityCommand(CLI::App& program);
void addBoundCommand(CLI::App& program);
void addPartsCommand(CLI::App& program);
void addRecommendCommand(CLI::App& program);

}  // namespace asnmf

#include <QApplication>
#include <QIcon>
#include <QLoggingCategory>

#include <tbb/global_control.h>

#include <clocale>
#include <cmath>

#include "app/commands.h"
#include "app/console.h"
#include "core/base/process_limits.h"
#include "core/base/version.h"
#include "core/command/child_process.h"
#include "ui/window/main_window.h"

namespace asnmf {
namespace {

constexpr int kFailed = 1;
constexpr int kMisused = 2;
constexpr int kInterrupted = 130;

class Program {
 public:
  Program(int argc, char** argv) : argc_(argc), argv_(argv) {
    commandLine_.set_version_flag("--version", std::string("asnmf ") + programVersion());
    commandLine_.add_option("FILE", file_,
                            "Ratings, images or a saved study to open in the window, or the word sample");
    commandLine_.require_subcommand(0, 1);
    commandLine_.get_formatter()->column_width(32);
    for (const auto add : {addInspectCommand, addGetCommand, addRunCommand, addStabilityCommand,
                           addBoundCommand, addRecommendCommand, addSplitsCommand, addPartsCommand})
      add(commandLine_);
    for (CLI::App* command : commandLine_.get_subcommands({})) {
      command->preparse_callback([this](std::size_t) {
        // Charts need a QApplication, and commands must not need a display.
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // Qt's remarks on a missing desktop session are no concern of theirs.
        QLoggingCategory::setFilterRules("default.warning=false");
        startQt();
      });
    }
    commandLine_.footer(
        "Examples:\n"
        "  asnmf                                  open the window\n"
        "  asnmf ratings.csv                      open a file in it\n"
        "  asnmf run sample --out results         compare every model on the synthetic sample\n"
        "  asnmf recommend sample --user 1        one user's top ten\n"
        "  asnmf parts faces.zip --out parts      the parts of images, or of any matrix\n"
        "  asnmf run --help                       a command's options");
  }

  int run() {
    try {
      commandLine_.parse(argc_, argv_);
    } catch (const CLI::Success& request) {
      return commandLine_.exit(request);
    } catch (const CLI::ParseError& error) {
      printNote(QString("asnmf: %1. See --help.").arg(QString::fromUtf8(error.what())));
      return kMisused;
    }
    return commandLine_.get_subcommands().empty() ? showWindow() : 0;
  }

 private:
  void startQt() {
    // Qt must not take options such as --style or --title for its own.
    application_ = std::make_unique<QApplication>(qtArgc_, argv_);
    // Qt has just adopted the user's locale, in which CLI11 would want 0,5 for 0.5.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("asnmf");
    QApplication::setApplicationName("asnmf");
    QApplication::setApplicationVersion(programVersion());
  }

  int showWindow() {
    const auto unset = qEnvironmentVariableIsEmpty;
    if (unset("DISPLAY") && unset("WAYLAND_DISPLAY") && unset("QT_QPA_PLATFORM")) {
      throw Error("There is no display for the window. The commands need none: see asnmf --help.");
    }
    startQt();
    QApplication::setDesktopFileName("asnmf");
    QApplication::setWindowIcon(QIcon(":/asnmf.svg"));
    MainWindow window;
    window.show();
    window.start(QString::fromStdString(file_));
    return QApplication::exec();
  }

  int argc_;
  char** argv_;
  int qtArgc_ = 1;
  std::unique_ptr<QApplication> application_;
  std::string file_;
  CLI::App commandLine_{
      "Compares recommenders, and shows the stability of non-negative matrix factorisation.", "asnmf"};
};

}  // namespace
}  // namespace asnmf

int main(int argc, char** argv) {
  try {
    // Never destroyed: lifting the limit would start the workers that it held back.
    [[gnu::used]] static const auto* const threadLimit =
        new tbb::global_control(tbb::global_control::max_allowed_parallelism,
                                static_cast<std::size_t>(std::ceil(asnmf::processLimits().processors)));
    return asnmf::Program(argc, argv).run();
  } catch (const asnmf::Stopped&) {
    asnmf::printNote(("asnmf: Stopped. " + asnmf::stoppedProgram()).trimmed());
    return asnmf::kInterrupted;
  } catch (const std::exception&) {
    asnmf::printNote("asnmf: " + asnmf::messageOf(std::current_exception(), asnmf::asFlag));
    return asnmf::kFailed;
  }
}

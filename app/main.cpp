#include <QApplication>

#include "app/commands.h"
#include "app/console.h"

int main(int argc, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  try {
    CLI::App program;
    CLI11_PARSE(program, argc, argv);
  } catch (const std::exception& error) {
    asnmf::printNote(QString("asnmf: ") + error.what());
    return 1;
  }
}

#include "ui/window/command_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QRegularExpression>

#include "ui/widgets/controls.h"
#include "ui/window/model_edits.h"
#include "ui/window/recent_files.h"

namespace asnmf {

CommandDialog::CommandDialog(Workspace& workspace, QWidget* parent, const QString& name)
    : QDialog(parent),
      workspace_(workspace),
      name_(described(new QLineEdit(name.isEmpty() ? "Mine" : name), "Model name",
                      "What the tables and figures call it.")),
      line_(described(new QLineEdit, "Command", "As you would type it in a terminal. No shell runs it.")),
      folder_(described(new QLineEdit(QDir::currentPath()), "Working folder", "Where the command runs.")),
      settings_(described(new QPlainTextEdit, "Own settings", "Your program gets them in job.json.")),
      problem_(problemLabel()) {
  setWindowTitle("Your own program");
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(620);
  line_->setPlaceholderText("python3 mine.py");
  settings_->setPlaceholderText("neighbours = 50");
  settings_->setTabChangesFocus(true);
  settings_->setFixedHeight(6 * fontMetrics().lineSpacing());
  if (const Command* command = workspace.study().commandOf(name)) {
    original_ = *command;
    line_->setText(command->line());
    folder_->setText(command->folder);
    const Settings given = workspace.study().settingsOf(name);
    for (const QString& setting : command->settings)
      settings_->appendPlainText(given.contains(setting) ? setting + " = " + settingText(given[setting])
                                                         : setting);
  }

  QPushButton* choose = actionButton("Choose a &script…", "Fills in the command and its folder.", [this] {
    choosePath(this, "Choose your model's script", Pick::File,
               [this](const QString& path) { takeScript(path); });
  });
  auto* form = new QFormLayout;
  form->setVerticalSpacing(kGap);
  form->addRow(labelFor("&Name", name_), name_);
  form->addRow(labelFor("&Command", line_), inRow({{line_, 1}, choose}, kGap));
  form->addRow(labelFor("Run &in", folder_), folder_);
  form->addRow(
      labelFor("S&ettings", settings_),
      inColumn({settings_, noteLabel("One a line, and all optional. A name without a value keeps your "
                                     "program's default, and can be swept or tuned.")},
               kTight));
  QLabel* summary = plainLabel(
      "Your program is run for each fit, with a job folder as its last argument. It reads train.csv there "
      "(user,item,value; numbered from 0), "
      "and the sizes, rank and seed from job.json. It writes top.csv (user,item,score; as many new items for "
      "each user as “top” in job.json), or the factors U.csv and V.csv without a header.");
  setLayout(inColumn({summary, cardOf(form), Gap{}, inRow({{problem_, 1}, okAndCancel(this)})}));
  line_->setFocus();
}

void CommandDialog::takeScript(const QString& path) {
  static const QMap<QString, QString> interpreters{
      {"py", "python3"}, {"r", "Rscript"}, {"jl", "julia"}, {"sh", "bash"}};
  const QFileInfo script(path);
  const QString interpreter = interpreters.value(script.suffix().toLower());
  const QStringList words = interpreter.isEmpty() ? QStringList{"./" + script.fileName()}
                                                  : QStringList{interpreter, script.fileName()};
  line_->setText(Command{{}, words, {}}.line());
  folder_->setText(script.absolutePath());
}

Command CommandDialog::typedCommand() const {
  // Only askToAllowCommands() is sure to show all of a line that came with a study.
  const bool isTrusted = !original_ || original_->isAllowed();
  const bool isUnchanged =
      original_ && line_->text() == original_->line() && folder_->text() == original_->folder;
  if (!isUnchanged && !QFileInfo(folder_->text()).isDir())
    throw Error(QString("There is no folder “%1” to run in.").arg(folder_->text()));
  Command command = isUnchanged ? *original_ : Command::parse({}, line_->text(), folder_->text());
  command.name = name_->text().simplified();
  command.settings.clear();
  if (isTrusted) command.allow();
  return command;
}

void CommandDialog::accept() try {
  Command command = typedCommand();
  Settings given;
  for (const QString& row : settings_->toPlainText().split('\n')) {
    if (row.trimmed().isEmpty()) continue;
    if (row.contains(QRegularExpression(R"([,;]\s+[\w-]+\s*=)")))
      throw Error("Write each setting on a line of its own.");
    const QString setting = row.section('=', 0, 0).trimmed();
    command.declare(setting);
    if (row.contains('='))
      given[setting] = parseSetting({setting, {}, {}, SettingSpec::Kind::Any}, row.section('=', 1));
  }
  workspace_.edit((original_ ? "changing " : "adding ") + command.name, [&](Study& study, View& view) {
    original_ ? renameModel(study, view, original_->name, command.name) : study.requireFreeName(command.name);
    if (!original_)
      view.focus = workspace_.document().focus().isEmpty() ? command.name : workspace_.document().focus();
    study.setCommand(command);
    study.settings[command.name] = given;
    if (given.isEmpty()) study.settings.erase(command.name);
  });
  QDialog::accept();
} catch (const Error& error) {
  problem_->setText(error.message());
}

void askToAllowCommands(Workspace& workspace, QWidget* window) {
  std::vector<Command> shown = workspace.study().commands;
  std::erase_if(shown, [](const Command& command) { return command.isAllowed(); });
  QStringList paragraphs{"This study would run the following on your computer, with all your rights."};
  for (const Command& command : shown) paragraphs << command.line() + "\nin " + quotedWord(command.folder);
  paragraphs << "Allow it only if you trust the study and its scripts.";
  QMessageBox* question =
      messageBox(window, QMessageBox::NoIcon, "Allow the study's commands", paragraphs.join("\n\n"),
                 QMessageBox::Yes | QMessageBox::Cancel, QMessageBox::Cancel);
  question->button(QMessageBox::Yes)->setText("&Allow");
  QObject::connect(question, &QMessageBox::finished, window, [&workspace, shown](int answer) {
    if (answer == QMessageBox::Yes) workspace.allowCommands(shown);
  });
  question->open();
}

}  // namespace asnmf

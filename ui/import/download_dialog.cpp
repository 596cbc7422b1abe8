#include "ui/import/download_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSettings>
#include <QUrl>

#include "core/base/text.h"
#include "core/io/sources/download.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

constexpr auto kDownloadPurpose = "download";
constexpr auto kBenchmarkFolderKey = "folders/benchmarks";

}  // namespace

DownloadDialog::DownloadDialog(QWidget* parent, JobQueue& jobs, std::vector<Benchmark> offered)
    : QDialog(parent),
      jobs_(&jobs),
      offered_(std::move(offered)),
      benchmark_(described(new QComboBox, "Benchmark", "One of the paper's three datasets")),
      terms_(described(new QLabel, "Terms", "The makers' terms in short")),
      folder_(described(new QLineEdit, "Folder", "The dataset gets a folder of its own inside this one")),
      browse_(described(new QPushButton("Ch&oose…"), "Choose", "Choose another folder")),
      accept_(described(new QCheckBox("I &accept these terms"), "Accept",
                        "Needed before the download can start")),
      progress_(described(new QProgressBar, "Progress", "How far the download has come")),
      status_(plainLabel()),
      download_(described(new QPushButton("&Download and open"), "Download",
                          "Download, check the counts and open the dataset")),
      stop_(described(new QPushButton("&Stop"), "Stop", "Stop and discard what has arrived")) {
  setWindowTitle("Get a benchmark");
  for (const Benchmark& benchmark : offered_) benchmark_->addItem(benchmark.name);
  folder_->setText(QSettings().value(kBenchmarkFolderKey, defaultBenchmarkFolder()).toString());
  layOut();
  connect(benchmark_, &QComboBox::currentIndexChanged, this, &DownloadDialog::showBenchmark);
  connect(accept_, &QCheckBox::toggled, this, &DownloadDialog::updateControls);
  connect(folder_, &QLineEdit::textChanged, this, &DownloadDialog::updateControls);
  connect(&jobs, &JobQueue::runningChanged, this, &DownloadDialog::updateControls);
  connect(browse_, &QPushButton::clicked, this, &DownloadDialog::chooseFolder);
  connect(download_, &QPushButton::clicked, this, &DownloadDialog::start);
  connect(stop_, &QPushButton::clicked, &jobs, [this] {
    jobs_->stop(kDownloadPurpose);
    status_->setText("Stopped. Nothing was kept.");
  });
  connect(&jobs, &JobQueue::progressed, this, [this](const Progress::State& state) {
    if (!jobs_->isRunning(kDownloadPurpose)) return;
    status_->setText(state.activity);
    progress_->setMaximum(state.total > 0 ? 100 : 0);
    progress_->setValue(static_cast<int>(100 * state.share()));
  });
  showBenchmark();
}

void DownloadDialog::layOut() {
  terms_->setTextFormat(Qt::RichText);
  terms_->setTextInteractionFlags(Qt::TextBrowserInteraction);
  terms_->setOpenExternalLinks(true);
  terms_->setWordWrap(true);
  terms_->setAlignment(Qt::AlignTop);
  status_->setObjectName("status");
  // A failure gives an address to copy into a browser.
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
  buttons->button(QDialogButtonBox::Close)->setToolTip("Close, and stop any download");
  buttons->addButton(download_, QDialogButtonBox::ActionRole);
  buttons->addButton(stop_, QDialogButtonBox::ActionRole);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* form = new QFormLayout;
  form->addRow("&Benchmark", benchmark_);
  form->addRow(labelFor("&Folder", folder_), inRow({{folder_, 1}, browse_}));
  progress_->setTextVisible(false);
  setLayout(inColumn({form, {cardOf(inColumn({{terms_, 1}, accept_})), 1}, progress_, status_, buttons}));
  download_->setDefault(true);
  resize(620, 380);
}

void DownloadDialog::showBenchmark() {
  const Benchmark& benchmark = offered_[benchmark_->currentIndex()];
  const QString size =
      joinWithAnd({formatCount(benchmark.users, "user"), formatCount(benchmark.items, "item"),
                   formatCount(benchmark.pairs, "pair")});
  terms_->setText(
      QString(
          "<p>%1, from %2. It is downloaded from %3.</p><p>%4</p><p>Full terms: <a href=\"%5\">%5</a></p>")
          .arg(size, benchmark.makers.toHtmlEscaped(), QUrl(benchmark.urls[0]).host().toHtmlEscaped(),
               benchmark.terms.toHtmlEscaped(), benchmark.termsUrl.toHtmlEscaped()));
  accept_->setChecked(false);
  status_->clear();
  updateControls();
}

void DownloadDialog::chooseFolder() {
  connect(openFileDialog(this, "Choose a folder for benchmarks", Pick::Folder, folder_->text()),
          &QFileDialog::fileSelected, folder_, &QLineEdit::setText);
}

void DownloadDialog::start() {
  QSettings().setValue(kBenchmarkFolderKey, folder_->text());
  status_->setText("Connecting");
  progress_->setMaximum(0);
  const QPointer<DownloadDialog> dialog(this);
  jobs_->compute(
      kDownloadPurpose,
      [benchmark = offered_[benchmark_->currentIndex()], folder = folder_->text()](const Progress& progress) {
        return downloadBenchmark(benchmark, folder, progress);
      },
      [dialog](const QString& folder) {
        if (!dialog) return;
        dialog->accept();
        Q_EMIT dialog->downloaded(folder);
      },
      [dialog](const std::exception_ptr& failure) {
        if (dialog) dialog->status_->setText(messageOf(failure));
      });
  stop_->setFocus();
}

void DownloadDialog::updateControls() {
  const bool running = jobs_->isRunning(kDownloadPurpose);
  for (QWidget* choice : std::initializer_list<QWidget*>{benchmark_, folder_, browse_, accept_})
    choice->setEnabled(!running);
  download_->setEnabled(!running && accept_->isChecked() && !folder_->text().trimmed().isEmpty());
  stop_->setVisible(running);
  download_->setVisible(!running);
  progress_->setVisible(running);
}

void DownloadDialog::done(int result) {
  if (jobs_) jobs_->stop(kDownloadPurpose);
  QDialog::done(result);
}

void showDownloadDialog(QWidget* parent, JobQueue& jobs, std::function<void(QString)> open) {
  auto* dialog = new DownloadDialog(parent, jobs, benchmarks());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &DownloadDialog::downloaded, dialog, std::move(open));
  dialog->open();
}

}  // namespace asnmf

#include <QUrl>

#include <unistd.h>

#include <iostream>

#include "app/commands.h"
#include "app/console.h"
#include "core/io/sources/download.h"

namespace asnmf {
namespace {

struct GetArguments {
  std::string key;
  std::string folder;
  std::string mirror;
  bool acceptTerms = false;
};

void requireAcceptedTerms(const Benchmark& benchmark, bool accepted) {
  printNote(QString("%1 comes from %2.\n%3\nThe full terms: %4")
                .arg(benchmark.name, benchmark.makers, benchmark.terms, benchmark.termsUrl));
  if (!accepted && isatty(STDIN_FILENO) != 0) {
    printNote("Accept these terms and download? [y/N]");
    std::string answer;
    std::getline(std::cin, answer);
    accepted =
        QStringList{"y", "yes"}.contains(QString::fromStdString(answer).trimmed(), Qt::CaseInsensitive);
  }
  if (!accepted) throw Error("Nothing was downloaded. To accept the terms, add --accept-terms.");
}

void getBenchmark(const GetArguments& arguments) {
  Benchmark benchmark =
      *std::ranges::find(benchmarks(), QString::fromStdString(arguments.key), &Benchmark::key);
  if (!arguments.mirror.empty()) {
    const QString mirror = QString::fromStdString(arguments.mirror);
    for (QString& url : benchmark.urls)
      url = mirror + (mirror.endsWith('/') ? "" : "/") + QUrl(url).fileName();
  }
  requireAcceptedTerms(benchmark, arguments.acceptTerms);
  const QString folder =
      arguments.folder.empty() ? defaultBenchmarkFolder() : QString::fromStdString(arguments.folder);
  printLine(downloadBenchmark(benchmark, folder, consoleProgress()));
}

}  // namespace

void addGetCommand(CLI::App& program) {
  const auto arguments = std::make_shared<GetArguments>();
  std::vector<std::string> keys;
  for (const Benchmark& benchmark : benchmarks()) keys.push_back(benchmark.key.toStdString());
  CLI::App* command = program.add_subcommand(
      "get", "Download one of the paper's datasets from its makers, and print its folder");
  command->add_option("BENCHMARK", arguments->key, "Which dataset")
      ->required()
      ->transform(CLI::IsMember(keys, CLI::ignore_case));
  command
      ->add_option("--out", arguments->folder,
                   "Where its folder goes (default: " + defaultBenchmarkFolder().toStdString() + ")")
      ->type_name("DIR");
  command->add_option("--mirror", arguments->mirror, "Take the same files from this address instead")
      ->type_name("URL");
  command->add_flag("--accept-terms", arguments->acceptTerms,
                    "Accept the dataset's terms without being asked");
  command->callback([arguments] { getBenchmark(*arguments); });
}

}  // namespace asnmf

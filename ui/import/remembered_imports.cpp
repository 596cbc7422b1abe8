#include "ui/import/remembered_imports.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QJsonDocument>
#include <QSettings>

namespace asnmf {
namespace {

// A path would not do as a key, in which a slash starts a group.
QString settingsGroupOf(const QString& path) {
  return "imports/" +
         QCryptographicHash::hash(QFileInfo(path).canonicalFilePath().toUtf8(), QCryptographicHash::Sha1)
             .toHex();
}

}  // namespace

void rememberImport(const DataSource& source) {
  QSettings settings;
  settings.beginGroup(settingsGroupOf(source.path));
  if (source == DataSource{.path = source.path, .name = source.name}) return settings.remove("");
  settings.setValue("options",
                    QString::fromUtf8(QJsonDocument(toJson(source.import)).toJson(QJsonDocument::Compact)));
  settings.setValue("test", source.testPath);
  settings.setValue("valid", source.validationPath);
  settings.setValue("matrix", source.isMatrix);
}

DataSource rememberedImport(const QString& path) {
  QSettings settings;
  settings.beginGroup(settingsGroupOf(path));
  try {
    return {path,
            settings.value("test").toString(),
            importOptionsFromJson(
                QJsonDocument::fromJson(settings.value("options").toString().toUtf8()).object()),
            settings.value("valid").toString(),
            {},
            settings.value("matrix").toBool()};
  } catch (const Error&) {
    // Damaged settings must not keep a file from opening; the dialog shows that nothing is set.
    return {path};
  }
}

DataSource rememberedImport(const QString& path, bool asMatrix) {
  const DataSource remembered = rememberedImport(path);
  return remembered.isMatrix == asMatrix ? remembered : DataSource{.path = path, .isMatrix = asMatrix};
}

}  // namespace asnmf

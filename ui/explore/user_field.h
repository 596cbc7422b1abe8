#pragma once

#include <QLabel>
#include <QLineEdit>

#include "ui/explore/id_list_model.h"

namespace asnmf {

// Chooses a user by id, or by stepping through them.
class UserField : public QWidget {
  Q_OBJECT

 public:
  UserField();

  // Chooses its first user.
  void setDataset(const DatasetPtr& dataset);
  // The arrows then step through `users` alone, if there are any. `first` is shown until a user is picked.
  void prefer(std::vector<Index> users, std::optional<Index> first);
  // Nothing while the text that was entered is no user's id; problem() then says so.
  std::optional<Index> user() const { return user_; }
  const QString& problem() const { return problem_; }
  // Takes up text that was typed and not yet entered.
  void commit();

 Q_SIGNALS:
  void changed();

 private:
  void step(int by);
  void choose(Index user);

  DatasetPtr dataset_;
  QLineEdit* text_;
  IdListModel* matches_;
  std::optional<Index> user_;
  QString problem_;
  std::vector<Index> preferred_;  // Ascending.
  bool isPicked_ = false;
};

}  // namespace asnmf

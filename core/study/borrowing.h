#pragma once

#include "core/study/document.h"

namespace asnmf {

// Lends a document the results of other commands that it would otherwise compute to the same numbers.
class Borrowing {
 public:
  explicit Borrowing(Document& document) : document_(document), own_(document.store()) {}

  void offer(const ResultPtr& result);
  // Takes those of the offered results that the study asks for, and returns how many.
  int take();

 private:
  Document& document_;
  ResultStore own_;
  ResultStore offered_;
};

// The options in which a result that the document does not use differs from the nearest that it asks for.
QStringList optionsThatDiffer(const CellResult& unused, const Document& document);

// Whether `later` has every result of `earlier`, with the same scores.
bool holdsAllOf(const ResultStore& later, const ResultStore& earlier);

}  // namespace asnmf

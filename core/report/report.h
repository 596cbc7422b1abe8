#pragma once

#include <variant>

#include "core/report/figure.h"
#include "core/report/table.h"

namespace asnmf {

struct Heading {
  QString text;
};

struct Paragraph {
  QString text;
};

// A document as plain data. Figures and tables are numbered when it is laid out.
struct Report {
  using Block = std::variant<Heading, Paragraph, Figure, Table>;

  QString title;
  QString subtitle;
  std::vector<Block> blocks;
};

}  // namespace asnmf

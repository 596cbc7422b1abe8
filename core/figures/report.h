#pragma once

#include <variant>

#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace asnmf {

struct Heading {
  QString text;
};

struct Paragraph {
  QString text;
};

// A list of works cited, in smaller type with a hanging indent.
struct References {
  QStringList entries;
};

// A document as plain data. Figures and tables are numbered when it is laid out.
struct Report {
  using Block = std::variant<Heading, Paragraph, Figure, Table, References>;

  QString title;
  QString subtitle;
  std::vector<Block> blocks;
  // Figures and tables that get files of their own, and would only lengthen the document.
  std::vector<Block> attachments = {};
};

}  // namespace asnmf

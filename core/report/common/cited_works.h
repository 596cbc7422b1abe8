#pragma once

#include <span>

namespace asnmf {

// A field is null where the work has none, or where no source confirmed it.
struct CitedWork {
  const char* key = nullptr;
  const char* subjects = nullptr;  // Separated by spaces.
  const char* authors = nullptr;   // "Family, Given; Family, Given"
  const char* year = nullptr;
  const char* title = nullptr;
  const char* journal = nullptr;  // Either this or the proceedings.
  const char* proceedings = nullptr;
  const char* volume = nullptr;
  const char* number = nullptr;
  const char* pages = nullptr;
  const char* doi = nullptr;
  const char* arxiv = nullptr;
};

// In the order of a reference list.
std::span<const CitedWork> citedWorks();

}  // namespace asnmf

#pragma once

#include <map>

#include "core/explore/id_lookup.h"

namespace asnmf {

// What is known of a new user, by item, or of a new item, by user: ratings in the file's units. The ranking
// task reads only the keys.
using KnownValues = std::map<Index, float>;

struct RatingScale {
  float lowest = 1;
  float highest = 1;
  bool whole = true;  // Whether every value is a whole number.

  static RatingScale of(const Dataset& dataset);
};

// These read what was typed on a command line and throw Error. An argument is a list separated by commas,
// unless the whole of it is one entry, so an id with a comma goes in an argument of its own.

// "ID,…", each at the top of the scale.
KnownValues parseLiked(const Dataset& dataset, IdKind kind, const QStringList& arguments);
// "ID=VALUE,…". The last "=" of an entry ends its id.
KnownValues parseRated(const Dataset& dataset, IdKind kind, const QStringList& arguments);

}  // namespace asnmf

#pragma once

#include <QString>

#include <array>
#include <span>
#include <string_view>

#include "core/io/options/import_options.h"

namespace asnmf {

enum class Role { User, Item, Value, Time, Title };
inline constexpr std::array kRoles{Role::User, Role::Item, Role::Value, Role::Time, Role::Title};

// "user", "item" and so on.
QString roleName(Role role);
// The option that names the role's column.
QString ImportOptions::*columnOptionOf(Role role);

// How strongly a header name suggests a role: 0 for not at all, and more for a surer name. Case, spaces,
// punctuation and RecBole's type suffix make no difference.
int nameScore(std::string_view name, Role role);

inline constexpr int kOtherName = -1;  // As "birth date" for the time, which rules the role out.
inline constexpr int kVagueName = 1;   // As "u" and "name", which prove nothing alone.
inline constexpr int kSureName = 5;    // From here up, a name means its role and little else.
inline constexpr int kSurestName = 7;  // As "user_id" and "rating".
// The higher of the scores for the user and the item.
int idNameScore(std::string_view name);

// Matching names is slow, and past this many columns they are the ids of a wide table.
inline constexpr std::size_t kMostNamedColumns = 200;

bool namesUserAndItem(std::span<const std::string_view> names);

// Whether an id shows its kind, as "user 12" and "Movie7" do.
bool isNumberedAs(std::string_view id, Role role);

// The names that pandas, R and spreadsheets give a column of row numbers.
bool namesRowNumbers(std::string_view name);

// "Total", "Average" and their like.
bool namesTotal(std::string_view name);

// What a survey or a spreadsheet notes about a row beside its ratings, such as "Age".
bool namesAttribute(std::string_view name);

// A value that is counted or measured from nothing, such as "quantity", "clicks" and "hours".
bool namesAmount(std::string_view name);

// A column that tells events apart, such as "event_type".
bool namesEventKinds(std::string_view name);
// Something that a user does with an item, such as "view" and "add_to_cart".
bool namesEvent(std::string_view word);
// One that takes another back or speaks against the item, such as "refunded" and "thumbs down".
bool namesRejection(std::string_view word);

// A column of free text, such as "review".
bool namesRemarks(std::string_view name);

// Column names that say nothing of their role, such as "source" and "V1".
bool isNeutralName(std::string_view name);

}  // namespace asnmf

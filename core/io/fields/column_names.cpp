#include "core/io/fields/column_names.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <vector>

#include "core/io/fields/fields.h"

namespace asnmf {
namespace {

constexpr std::size_t kLongestName = 80;

const QString kUserWords =
    "(user|usr|customer|cust|reviewer|rater|client|visitor|member|listener|buyer|shopper|subscriber|"
    "respondent|participant|viewer|reader|person|benutzer|nutzer|kunden?|utilisateur|usuario|cliente)";
const QString kItemWords =
    "(item|lineitem|movie|film|product|prod|book|isbn(10|13)?|asin|sku|stock|article|song|track|game|anime|"
    "business|joke|recipe|video|beer|artikel|produkt|produit|producto|pelicula)";
// These name something else in a table that also has one of the above.
const QString kRareUserWords = "(account|session|student|player|profile|household|guest|voter|critic|steam)";
const QString kRareItemWords =
    "(artist|album|app|course|place|poi|venue|location|hotel|restaurant|listing|content|news|post|page|show|"
    "parentasin)";
const QString kIdWords = "(id|ids|no|nr|num|number|nummer|code|key|idx|index|uuid|hash|sku)";

QRegularExpression wholeName(const QString& pattern) {
  return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
}

struct NameRule {
  Role role;
  int score;
  QRegularExpression pattern;
};

// The first rule of a role that matches gives the score.
const std::vector<NameRule>& nameRules() {
  const auto rule = [](Role role, int score, const QString& pattern) {
    return NameRule{role, score, wholeName(pattern)};
  };
  static const std::vector<NameRule> rules{
      rule(Role::User, 7, kUserWords + kIdWords + "|id" + kUserWords + "|uid"),
      rule(Role::User, 6, kUserWords + "s?"),
      rule(Role::User, 5, kUserWords + "(name|email)"),
      rule(Role::User, 3, kRareUserWords + kIdWords + "?|.+" + kUserWords + "id"),
      rule(Role::User, 1, "u|name|email|" + kRareUserWords + "name"),
      rule(Role::Item, 7, kItemWords + kIdWords + "|id" + kItemWords + "|iid|isbn|asin|sku"),
      rule(Role::Item, 6, kItemWords + "s?"),
      rule(Role::Item, 5, kItemWords + "(name|title)"),
      rule(Role::Item, 3, kRareItemWords + kIdWords + "?|.+" + kItemWords + "id"),
      rule(Role::Item, 1, "i|title|" + kRareItemWords + "(name|title)"),
      rule(Role::Value, 0, ".*(avg|average|mean|total|helpful|imdb|num).*(rating|score|star)s?"),
      rule(Role::Value, 7, "ratings?|stars?|overall|bewertung|valoracion"),
      rule(Role::Value, 6,
           "score|(" + kUserWords + "|" + kItemWords + "|star|review|my|your)(rating|score|overall)"),
      rule(Role::Value, 5,
           "(lineitem|item|product|order)?(quantity|qty)(ordered|purchased|sold)?|plays|(play|listen|view|"
           "click|purchase)counts?|menge|anzahl"),
      rule(Role::Value, 4,
           "value|weight|count|label|(is)?(liked?|click(ed)?|purchased?)|clicks|views|listens|purchases|"
           "preference|confidence|relevance|feedback|rating(value|.*[0-9])"),
      rule(Role::Value, 2,
           "rate|note|nota|punkte|points|units|votes?|grade|hours|playtime|frequency|freq|.+(rating|score)"),
      rule(Role::Value, 1, "r"),
      rule(Role::Time, kOtherName,
           ".*(play|watch|run|dwell)[a-z]*time|.*(release|birth|publi|signup|regist|join|expir|ship|deliver)."
           "*"),
      rule(Role::Time, 7, "(unix)?timestamp(ms|s)?|unix(review)?time|datetime"),
      rule(Role::Time, 6, "time(ofday)?|date|ts|datum|fecha|(uhr)?zeit(stempel)?|heure|hora"),
      rule(Role::Time, 3, ".+(date|time|timestamp)|(date|timestamp).+|.+ed(at|on)|created|when|day|t"),
      rule(Role::Title, 7, "(" + kItemWords + "|" + kRareItemWords + ")(name|title)"),
      rule(Role::Title, 6, "title|titel|titre|titulo"),
      rule(Role::Title, 3, kItemWords + "?description|" + kItemWords),
  };
  return rules;
}

QString comparableName(std::string_view name) {
  // RecBole's type and a unit in brackets, then accents and all else that is no letter or digit.
  static const QRegularExpression noise(R"(:(token|float)(_seq)?$|(?<=.)[(\[].*[)\]]$|[^\p{L}\p{N}])");
  if (name.size() > kLongestName) return "?";
  return toText(name).normalized(QString::NormalizationForm_KD).toLower().remove(noise);
}

}  // namespace

QString roleName(Role role) {
  return std::array{"user", "item", "value", "time", "title"}[static_cast<int>(role)];
}

QString ImportOptions::*columnOptionOf(Role role) {
  return std::array{&ImportOptions::userColumn, &ImportOptions::itemColumn, &ImportOptions::valueColumn,
                    &ImportOptions::timeColumn, &ImportOptions::titleColumn}[static_cast<int>(role)];
}

int nameScore(std::string_view name, Role role) {
  if (name.empty() || isDigit(name.front())) return 0;
  const QString comparable = comparableName(name);
  for (const NameRule& rule : nameRules()) {
    if (rule.role == role && rule.pattern.match(comparable).hasMatch()) return rule.score;
  }
  return 0;
}

int idNameScore(std::string_view name) {
  return std::max(nameScore(name, Role::User), nameScore(name, Role::Item));
}

bool namesUserAndItem(std::span<const std::string_view> names) {
  names = names.first(std::min(names.size(), kMostNamedColumns));
  const auto has = [&](Role role) {
    return std::ranges::any_of(names, [&](auto name) { return nameScore(name, role) > kVagueName; });
  };
  return has(Role::User) && has(Role::Item);
}

bool isNumberedAs(std::string_view id, Role role) {
  const std::string_view word = id.substr(0, id.find_last_not_of("0123456789") + 1);
  return word.size() < id.size() && nameScore(word, role) > 0;
}

bool namesRowNumbers(std::string_view name) {
  return QStringList{"", "unnamed0", "index", "row", "rownames", "1"}.contains(comparableName(name)) &&
         !isNumber(name);
}

bool namesTotal(std::string_view name) {
  static constexpr std::array<std::string_view, 10> words{
      "total", "totals", "grand total", "sum", "average", "mean", "all", "summe", "gesamt", "gesamtergebnis"};
  if (name.ends_with(':')) name.remove_suffix(1);
  // Every row of a file comes here, so nothing is allocated.
  return name.size() >= 3 && !isDigit(name.front()) && std::ranges::any_of(words, [&](std::string_view word) {
           return word.size() == name.size() && word[0] == (name[0] | 0x20) &&
                  qstrnicmp(word.data(), name.data(), word.size()) == 0;
         });
}

bool namesAttribute(std::string_view name) {
  static const QRegularExpression attribute = wholeName(
      "age|agegroup|gender|sex|location|region|zip(code)?|postcode|income|(birth|release)?year|timestamp|"
      "date|duration|progress|finished|(total|sum|mean|average|avg|count|n|num|numberof)(ratings?|rated|"
      "items|score)?|id|" +
      kUserWords + "id|" + kItemWords + "id");
  return name.size() > 1 && !isDigit(name.front()) && attribute.match(comparableName(name)).hasMatch();
}

bool namesAmount(std::string_view name) {
  static const QRegularExpression amount(
      "quantit|qty|(?<!dis|ac)counts?$|^(n|num|numberof|total)?(plays|clicks|views|listens|purchases|orders|"
      "visits|units|hours|minutes|seconds)|^(is)?(click(ed)?|purchased?|liked?)$|^(play|watch|dwell)time|^"
      "freq|^menge$|^anzahl$");
  return amount.match(comparableName(name)).hasMatch();
}

bool namesEventKinds(std::string_view name) {
  static const QRegularExpression kinds = wholeName(
      "(user)?(event|action|behaviou?r|interaction|activity|engagement|reaction|feedback|signal)(type|name|"
      "kind|code)?|transactiontype|thumbs?|(is)?recommended|votedup|verdict");
  return kinds.match(comparableName(name)).hasMatch();
}

bool namesEvent(std::string_view word) {
  static const QRegularExpression event = wholeName(
      "(page|item|product|detail)?(view|click|impression|purchase|order|checkout|transaction|play|like|share|"
      "save|favou?rite|bookmark|follow|comment|download|search)(s|e?d|item)?|pv|buy|bought|fav|sale|(add(ed)?"
      "(to)?)?(cart|basket|wishlist)");
  return namesRejection(word) || event.match(comparableName(word)).hasMatch();
}

bool namesRejection(std::string_view word) {
  static const QRegularExpression rejection = wholeName(
      "(is|was|order|cart)?(remove|cancel|return|refund|reject|skip|dislike|unlike|unfollow|unsubscribe|"
      "downvote)(s|d|[lp]?ed|lation)?(from.+)?|(thumbs?)?down|neg(ative)?|hate|bad|not(interested|"
      "recommended|liked)");
  return word == "👎" || rejection.match(comparableName(word)).hasMatch();
}

bool namesRemarks(std::string_view name) {
  static const QRegularExpression remarks(
      "(review|comment|note|remark|text|summary|body|description|message)s?$");
  return remarks.match(comparableName(name)).hasMatch();
}

bool isNeutralName(std::string_view name) {
  static const QRegularExpression neutral(
      "^(source|target|src|dst|from|to|who|what|id|id[12]|node[12]|[vx][12]|(col|column|field)[12])$");
  return neutral.match(comparableName(name)).hasMatch();
}

}  // namespace asnmf

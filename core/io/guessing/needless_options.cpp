#include "core/io/guessing/table_plan.h"

namespace asnmf {
namespace {

// An option that is silently ignored lets the user believe in a reading that did not happen.
struct NeedlessOptions : Planning {
  void unless(bool applies, const QStringList& names, const QString& reason) const {
    for (const QString& name : names) {
      const QString value = importOption(name).get(options);
      if (!applies && !value.isEmpty() && value != kNone)
        plan.doubts.raiseNeedless(table.label() + ' ' + reason + '.', name);
    }
  }
};

}  // namespace

void raiseNeedlessForFormat(const Planning& planning) {
  const TableTraits traits = planning.table.traits();
  const ImportOptions& options = planning.options;
  const NeedlessOptions needless{planning};
  const QString isReadAs = "is read as " + traits.format;
  needless.unless(!traits.sheet.isEmpty(), {"sheet"}, "is no workbook");
  needless.unless(traits.isText, {"encoding"}, traits.sheet.isEmpty() ? isReadAs : QString("is a workbook"));
  needless.unless(!traits.separator.isEmpty(), {"separator", "keep-stray-quotes"}, isReadAs);
  needless.unless(!traits.hasHeader || options.skipLines == 0, {"skip-lines"}, isReadAs);
  needless.unless(!traits.hasHeader || options.header == HeaderRow::Yes, {"header"}, isReadAs);
  needless.unless(!traits.isOnlyList || options.layout == Layout::List, {"layout"},
                  isReadAs + ", which lists pairs");
}

void raiseNeedlessForPlan(const Planning& planning) {
  const auto& [table, options, plan, body] = planning;
  const NeedlessOptions needless{planning};
  needless.unless(plan.layout != Layout::UsersByItems, {"item-column"}, "has its items in the header");
  needless.unless(plan.layout != Layout::ItemsByUsers, {"user-column"}, "has its users in the header");
  needless.unless(plan.layout == Layout::List, {"value-column", "time-column", "title-column"},
                  "is not read as one pair a row");
  needless.unless(!plan.isWide(), {"time-from-order"}, "is a wide table, whose cells have no order");
  needless.unless(plan.isWide(), {"namesakes"}, "is no wide table");
  needless.unless(plan.hasValues(), {"decimal", "zeros"}, "is read without values");
  needless.unless(plan.hasValues() || options.merge == Merge::Sum, {"min-value", "merge"},
                  "is read without values");
  needless.unless(plan[Role::Time] != kNoColumn || !plan.timeProblem.isEmpty(),
                  {"date-order", "skip-untimed"}, "is read without times");
  needless.unless(!options.timeFromOrder, {"time-column", "date-order"},
                  "takes its times from the order of its rows");
  for (const int column : plan.columns) {
    if (column == kNoColumn || !plan.ignored[column] || plan.layout != Layout::List) continue;
    needless.unless(false, {"ignore-columns"},
                    "is read from " + plan.columnLabel(column) + ", which is also to be ignored");
  }
}

}  // namespace asnmf

#include "core/tuning/search_space.h"

#include <cmath>
#include <set>

#include "core/base/text.h"

namespace asnmf {
namespace {

double roundedFor(const SettingSpec& spec, double value) {
  return spec.kind == SettingSpec::Kind::Integer ? std::round(value) : roundToDigits(value, 3);
}

// The ends of the range, and those of `values` that lie in it or else three more at even steps.
QVariantList valuesWithin(const QVariantList& values, const SettingSpec& spec, Range range) {
  std::set<double> within{range.low, range.high};
  for (const QVariant& value : values) within.insert(std::clamp(value.toDouble(), range.low, range.high));
  if (within.size() < 4) {
    for (const double share : {0.25, 0.5, 0.75})
      within.insert(
          std::clamp(roundedFor(spec, std::lerp(range.low, range.high, share)), range.low, range.high));
  }
  return {within.begin(), within.end()};
}

// For a setting of which only the range is known. Whole ends mean a count, unless they bound a share. The
// steps are even, or by factors where the range spans one of ten.
QVariantList stepsAcross(Range range) {
  constexpr int kSteps = 16;
  const auto [low, high] = range;
  const bool isWhole = low == std::round(low) && high == std::round(high) && high > 1;
  std::set<double> steps{low, high};
  for (int step = 1; step < kSteps; ++step) {
    const double share = static_cast<double>(step) / kSteps;
    const double value =
        low > 0 && high >= 10 * low ? low * std::pow(high / low, share) : std::lerp(low, high, share);
    steps.insert(std::clamp(isWhole ? std::round(value) : roundToDigits(value, 3), low, high));
  }
  return {steps.begin(), steps.end()};
}

}  // namespace

SearchSpace::SearchSpace(const ModelRequest& request, const TrainingData& training)
    : request_(request), model_(request.definition()), training_(training) {
  ranks_ = request.rank == kAutoRank ? ladderRanks(request.tuning.rankRange(), training)
                                     : std::vector{request.rank};
  const int rank = request.rank == kAutoRank ? kFirstRank : std::max(1, request.rank);
  const Settings defaults = model_.resolve(training, rank, request.settings);
  const std::vector<SearchAxis> declared = model_.searchAxes(training, rank, request.settings);
  for (const SearchAxis& axis : declared) {
    if (request.tune || axis.isChecked) addAxis(axis, defaults);
  }
  for (const SettingSpec& spec : model_.settingSpecs()) {
    const std::optional<Range> range = userRange(spec.name);
    if (spec.kind != SettingSpec::Kind::Any || !range || request.settings.contains(spec.name)) continue;
    axes_.push_back({spec.name, stepsAcross(*range)});
    origin_.push_back(std::floor(static_cast<double>(axes_.back().values.size()) / 2));
  }
  // A range also brings in a setting that the model does not usually search.
  for (const QString& setting : defaults.keys()) {
    const std::optional<Range> range = userRange(setting);
    if (range && std::ranges::count(declared, setting, &SearchAxis::setting) == 0)
      addAxis({setting, {range->low}}, defaults);
  }
}

void SearchSpace::addAxis(SearchAxis axis, const Settings& defaults) {
  if (request_.settings.contains(axis.setting)) return;
  const std::optional<Range> range = userRange(axis.setting);
  if (axis.stopsAfterShare > 0 && !range) {
    if (request_.settings.value(kFallbackSetting) != kPopularModel) stopsAfterShare_ = axis.stopsAfterShare;
    return;
  }
  if (range && !axis.values.isEmpty())
    axis.values = valuesWithin(axis.values, model_.settingNamed(axis.setting), *range);
  const QVariant usual = defaults[axis.setting];
  const auto distance = [&](const QVariant& value) {
    return value == usual ? -1 : std::abs(value.toDouble() - usual.toDouble());
  };
  origin_.push_back(static_cast<double>(std::ranges::min_element(std::as_const(axis.values), {}, distance) -
                                        axis.values.constBegin()));
  axes_.push_back(std::move(axis));
}

std::optional<Range> SearchSpace::userRange(const QString& setting) const {
  const auto found = request_.tuning.ranges.find(request_.model + '.' + setting);
  return found == request_.tuning.ranges.end() || !request_.tune ? std::nullopt
                                                                 : std::optional(found->second);
}

std::optional<SearchSpace::Point> SearchSpace::moved(Point point, std::size_t axis, double step) const {
  const QVariantList& values = axes_[axis].values;
  const double position = point.positions[axis] += values.isEmpty() ? step : std::copysign(1.0, step);
  if (!values.isEmpty() && (position < 0 || position >= static_cast<double>(values.size())))
    return std::nullopt;
  return point;
}

std::vector<SearchSpace::Point> SearchSpace::coarseGrid(const Point& centre) const {
  std::vector<Point> points{centre};
  for (std::size_t axis = 0; axis < std::min<std::size_t>(2, axes_.size()); ++axis) {
    // From a 32nd to twice the default, or every second value.
    std::vector<double> positions{-5, -3, -1, 1};
    if (const qsizetype count = axes_[axis].values.size(); count > 0) {
      positions.clear();
      for (qsizetype value = 0; value < count; value += 2) positions.push_back(static_cast<double>(value));
    }
    for (Point point : std::exchange(points, {})) {
      for (const double position : positions) {
        point.positions[axis] = position;
        points.push_back(point);
      }
    }
  }
  return points;
}

bool SearchSpace::mayFallBack() const {
  return !request_.settings.contains(kFallbackSetting) &&
         std::ranges::any_of(model_.settingSpecs(), [&](const SettingSpec& spec) {
           return spec.name == kFallbackSetting && spec.appliesTo(training_.task);
         });
}

std::optional<SearchSpace::Point> SearchSpace::mostCautious(Point point) const {
  bool hasChoice = point.fallsBack = mayFallBack();
  const bool hasFallback =
      std::ranges::count(model_.settingSpecs(), QString(kFallbackSetting), &SettingSpec::name) > 0;
  for (std::size_t axis = 0; axis < axes_.size() && !hasFallback; ++axis) {
    if (!axes_[axis].isLastStage) continue;
    point.positions[axis] = static_cast<double>(axes_[axis].values.size() - 1);
    hasChoice = true;
  }
  return hasChoice ? std::optional(point) : std::nullopt;
}

Settings SearchSpace::settingsAt(const Point& point) const {
  const int rank = std::max(1, point.rank);
  Settings chosen = request_.settings;
  if (point.fallsBack) chosen[kFallbackSetting] = kPopularModel;
  // A default follows the later axes, as λ follows w, so that each axis lies along the valley of good
  // settings.
  for (auto axis = std::ssize(axes_) - 1; axis >= 0; --axis) {
    const QString& name = axes_[axis].setting;
    const QVariantList& values = axes_[axis].values;
    if (!values.isEmpty()) {
      chosen[name] = values[static_cast<qsizetype>(point.positions[axis])];
      continue;
    }
    const SettingSpec& spec = model_.settingNamed(name);
    const Range range = userRange(name).value_or(Range{spec.minimum, spec.maximum});
    const double usual =
        std::clamp(numberIn(model_.resolve(training_, rank, chosen), name), range.low, range.high);
    chosen[name] =
        std::clamp(roundedFor(spec, usual * std::exp2(point.positions[axis])), range.low, range.high);
  }
  Settings settings = model_.resolve(training_, rank, chosen);
  if (point.isRough) settings.insert(shortcutsFrom(rank, settings));
  return settings;
}

Settings SearchSpace::shortcutsFrom(int rank, const Settings& settings) const {
  Settings shortcuts = model_.shortcuts(training_, rank, settings);
  for (const QString& setting : shortcuts.keys()) {
    const bool isSearched =
        setting != "iterations" && std::ranges::count(axes_, setting, &SearchAxis::setting) > 0;
    if (isSearched || request_.settings.contains(setting) || userRange(setting)) shortcuts.remove(setting);
  }
  return shortcuts;
}

Settings SearchSpace::shortcutsAt(Point point) const {
  point.isRough = false;
  return shortcutsFrom(std::max(1, point.rank), settingsAt(point));
}

}  // namespace asnmf

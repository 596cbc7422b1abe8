#pragma once

#include <QPushButton>

#include <functional>

#include "core/report/common/glossary.h"

namespace asnmf {

void showExplanations(QWidget* anchor, const Explanations& explanations);

// The link "How to read this", which explains the terms that its page shows at that moment. F1 follows it.
QPushButton* howToRead(std::function<Explanations()> explain);

}  // namespace asnmf

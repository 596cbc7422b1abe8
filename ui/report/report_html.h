#pragma once

#include "core/figures/table.h"

// The report's text and tables as QTextDocument reads them. A CSS pixel is a tenth of a point, because font
// sizes are whole numbers.
namespace asnmf {

inline constexpr double kReportWidth = 4750;

QString reportStyleSheet();

// Plain text in a class of that style sheet, after a label in bold.
QString paragraphHtml(const QString& style, const QString& text, const QString& label = {});

// A line across the page or cell, or else only its height.
QString ruleHtml(double height, const QString& colour = "transparent");

// The table with its caption and note. One that is too wide comes in several parts, which each repeat the
// columns that name its rows.
QStringList tableHtml(const Table& table, const QString& label);

}  // namespace asnmf

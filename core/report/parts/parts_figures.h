#pragma once

#include "core/figures/figure.h"
#include "core/running/parts_runner.h"
#include "core/study/document.h"

namespace asnmf {

// Of a study of parts. A figure has no data until its results are there.

// As images, profiles or lists of features, each with its stability where that was measured.
Figure partsFigure(const Document& document);
// The view's sample, what the parts make of it, and its heaviest parts.
Figure sumFigure(const Document& document);
// The same for a new sample, led by the training sample that gave it its label. The fit is there.
Figure newSampleFigure(const Document& document, const Prediction& prediction, Index sample);
// Every sample's weights, grouped by label.
Figure weightsFigure(const Document& document);
Figure surveyFigure(const Document& document);
// The paper's chart: bars against the training rate, and for the squared loss the bound and the certificate.
Figure labelsFigure(const Document& document);

// Those of the study that have data.
std::vector<Figure> partsFigures(const Document& document);

// Of the first repeat at this rate, where it has a bound.
std::optional<DatasetResults::MeasuredInputs> boundInputsOf(const PartsResults& results, int rate);

}  // namespace asnmf

#pragma once

#include "core/study/document.h"
#include "core/study/fields.h"

namespace asnmf {

// What a study file holds of each.

void fields(Fields& saved, Study& study);
void fields(Fields& saved, ImportOptions& options);
void fields(Fields& saved, View& view);
void fields(Fields& saved, MeasurementPlan& plan);

void fields(Fields& saved, DatasetFacts& facts);
void fields(Fields& saved, Failure& failure);
void fields(Fields& saved, Resolution& resolution);
void fields(Fields& saved, Comparison& test);
void fields(Fields& saved, BoundInputs& inputs);
void fields(Fields& saved, LossCertificate& certificate);

void fields(Fields& saved, MatrixFacts& facts);
void fields(Fields& saved, FittedParts& fit);
void fields(Fields& saved, PartsSurvey& survey);
void fields(Fields& saved, ScoredLabels& scores);

// These two leave out the per-user scores.
void fields(Fields& saved, CellResult& cell);
void fields(Fields& saved, Result& result);

}  // namespace asnmf

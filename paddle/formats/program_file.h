#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <set>
#include <string>

#include "paddle/formats/importer.h"
#include "paddle/formats/outline.h"
#include "paddle/formats/weights.h"

namespace pir {

// A parsed program of either format. Its errors leave the file's name for the caller to add.
class ProgramFile {
 public:
  virtual ~ProgramFile() = default;

  // As the file names them.
  virtual std::set<std::string> UnsupportedOps(IrContext* context) const = 0;
  // All but the unsupported ops.
  virtual ModelOutline Outline(IrContext* context) const = 0;
  virtual WeightDeclarations DeclaredWeights() const = 0;
  virtual void Import(Importer& importer) const = 0;
};

// Declared extents may be any numbers, so their product is not an integer.
inline double ElementCount(const Ints& dims) {
  return std::abs(std::accumulate(dims.begin(), dims.end(), 1.0, std::multiplies()));
}

std::unique_ptr<ProgramFile> ParseJsonProgram(std::string text);
std::unique_ptr<ProgramFile> ParseLegacyProgram(std::string bytes);

}  // namespace pir

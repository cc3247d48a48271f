// What the libFuzzer targets share. docs/formats.md says how to run them.
#pragma once

#include <cstdint>
#include <string>

#include "paddle/common/errors.h"
#include "paddle/dialect/dialects.h"
#include "paddle/formats/program_file.h"

namespace pir::fuzz {

// Input may be refused, but only with an error that blames it.
inline int Try(const uint8_t* data, size_t size, FunctionRef<void(std::string)> load) {
  try {
    load(std::string(data, data + size));
  } catch (const InternalError&) {
    throw;
  } catch (const Error&) {
  }
  return 0;
}

// Through to the verifier. The weights are made up, so that any real program is a useful seed.
inline void Import(const ProgramFile& file) {
  const auto context = NewContext();
  if (!file.UnsupportedOps(context.get()).empty()) return;
  Weights weights;
  for (const auto& item : file.DeclaredWeights()) {
    weights.emplace(item.first, Tensor::Zeros(DataType::kFloat32, {1}));
  }
  Importer importer(context.get(), weights);
  file.Import(importer);
  importer.Finish();
}

}  // namespace pir::fuzz

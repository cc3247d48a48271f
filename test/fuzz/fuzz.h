// What the libFuzzer targets share. tools/fuzz.sh builds and runs them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <string_view>

#include "paddle/common/errors.h"
#include "paddle/dialect/dialects.h"
#include "paddle/formats/program_file.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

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

// Registering the ops takes longer than most inputs do, but a context only ever grows.
inline IrContext* Context() {
  static std::shared_ptr<IrContext> context;
  static int uses = 0;
  if (uses++ % 1000 == 0) context = NewContext();
  return context.get();
}

// Through to the verifier. The weights are made up, so that any real program is a useful seed.
inline std::unique_ptr<Program> Import(const ProgramFile& file) {
  IrContext* context = Context();
  if (!file.UnsupportedOps(context).empty()) Throw<Unimplemented>("an op is not supported");
  Weights weights;
  for (const auto& [name, declaration] : file.DeclaredWeights()) {
    Ints dims = declaration.dims;
    dims.resize(std::min<size_t>(dims.size(), 4));
    for (int64_t& dim : dims) dim = std::clamp<int64_t>(dim, 0, 16);
    weights.emplace(name, Tensor::Zeros(DataType::kFloat32, dims));
  }
  Importer importer(context, weights);
  file.Import(importer);
  return importer.Finish();
}

using Random = std::minstd_rand;

template <typename Range>
const auto& Pick(const Range& choices, Random& random) {
  return choices[random() % std::size(choices)];
}

// A small number, or one at the edge of an integer type.
inline int64_t TrickyNumber(Random& random) {
  constexpr int64_t kEdges[] = {255, 65536, INT32_MAX, 1LL << 32, 1LL << 62, INT64_MAX};
  if (random() % 3 > 0) return static_cast<int64_t>(random() % 24) - 4;
  return random() % 3 > 0 ? Pick(kEdges, random) : -Pick(kEdges, random) - 1;
}

// One of libFuzzer's own mutations, which know the dictionary.
inline std::string MutateBytes(std::string_view bytes) {
  std::string result(bytes);
  result.resize(bytes.size() + 32);
  auto* data = reinterpret_cast<uint8_t*>(result.data());
  result.resize(LLVMFuzzerMutate(data, bytes.size(), result.size()));
  return result;
}

// The body of a custom mutator. Most changes of bytes break a file's syntax, and never reach what
// lies behind the parser, so `edit` makes changes that keep it.
inline size_t Mutate(uint8_t* data, size_t size, size_t max_size, unsigned seed,
                     std::string (*edit)(std::string_view, Random&)) {
  Random random(seed);
  if (random() % 5 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string result = edit({reinterpret_cast<const char*>(data), size}, random);
  return result.copy(reinterpret_cast<char*>(data), max_size);
}

// Change one value, or drop, repeat or replace one part.
std::string EditJson(std::string_view text, Random& random);
std::string EditProtobuf(std::string_view message, Random& random);

}  // namespace pir::fuzz

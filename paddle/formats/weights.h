// Weight files, which both program formats share.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "paddle/runtime/tensor.h"

namespace pir {

// What a program says of one weight.
struct WeightDeclaration {
  Ints dims;
  // Some exporters store it and others do not.
  bool optional = false;
};

// By name, which is also the order of a combined file's records.
using WeightDeclarations = std::map<std::string, WeightDeclaration, std::less<>>;
using Weights = std::map<std::string, Tensor, std::less<>>;

// Where the weights are. Small ones stay in memory, and large ones are read anew each time.
class WeightStore {
 public:
  // A combined file, a folder, or nothing. No fault is reported until a weight is needed.
  static std::unique_ptr<WeightStore> Open(const std::filesystem::path& path);
  static std::unique_ptr<WeightStore> FromBuffer(std::string bytes);
  virtual ~WeightStore() = default;

  // Throws FileError unless the stored tensors have the declared shapes.
  virtual Weights Read(const WeightDeclarations& declared) = 0;
  // Whether Read will not go to the disk again.
  virtual bool is_resident() const = 0;
};

}  // namespace pir

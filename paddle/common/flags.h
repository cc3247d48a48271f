// Switches for people who debug the compiler. Link paddle_flags to use them.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pir {

struct Flags {
  // Op names, such as "conv2d". If any is allowed, only those are compiled; a denied one never is.
  std::vector<std::string> allow_cinn_ops;
  std::vector<std::string> deny_cinn_ops;
  // The newest instruction set to generate code for. Empty for all that the CPU has.
  std::string max_cpu_isa;
  // "int16" allows 16-bit products, and "fp32" forbids all integer arithmetic on floats.
  std::string cpu_precision;
  // The most multiplies of a product that a GPU does in a generated kernel, not in a library.
  std::optional<double> gpu_small_product;
  bool print_ir = false;
};

// Each flag from its FLAGS_<name> environment variable or, if that is unset or malformed, from
// gflags. Nothing is cached or changed, so a variable set after start-up counts too.
Flags ReadFlags();

}  // namespace pir

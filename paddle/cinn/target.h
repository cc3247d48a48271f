#pragma once

#include <string>
#include <string_view>

namespace pir::cinn {

// All that the generator knows of a processor.
struct Target {
  // Integer dot products: none, of int16 into a register of their own, or of int16 and int8 into a
  // running sum (VNNI).
  enum class Dots { kNone, kInt16, kFused };

  // "avx512_vnni", "avx512", "avx2_vnni", "avx2", "sse2" or "neon". Throws for any other name.
  static Target Named(std::string_view isa);
  // The best that this machine runs, but no better than `max_isa` if that names one of its levels.
  static Target Host(std::string_view max_isa = {});

  std::string_view isa;
  std::string_view triple;
  std::string_view features;
  int lanes;  // Of float32 in a vector register.
  int registers;
  bool has_fma;
  bool has_masks;     // Masked loads and stores are single instructions.
  bool has_rounding;  // So are floor, ceil and round.
  Dots dots = Dots::kNone;
  // Additions run on pipes of their own, beside the multiply-adds.
  bool has_spare_adders = false;
  // Stages become kernels of many threads, and large products go to libraries. See gpu/.
  bool is_gpu = false;
};

}  // namespace pir::cinn

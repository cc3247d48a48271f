#include "paddle/cinn/codegen/words.h"

#include "paddle/common/strings.h"

namespace pir::cinn {
namespace {

constexpr DataType kWord = DataType::kInt32;

Val Halves(const Val& words, int lanes) {
  return Reinterpret(Splat(words, lanes), DataType::kInt16);
}

}  // namespace

Val Dot(DataType operands, const Val& x, const Val& w, const Val& sum, const Target& target) {
  if (operands == DataType::kFloat32) return Fma(x, w, sum);
  const int lanes = sum.lanes();
  if (target.dots == Target::Dots::kFused) {
    Val inputs = Splat(x, lanes);
    if (operands == DataType::kInt8) {
      inputs = Memoized({reinterpret_cast<intptr_t>(inputs.Get())},
                        [&] { return inputs ^ static_cast<int32_t>(0x80808080); });
    }
    const char* name = operands == DataType::kInt16 ? "vpdpwssd." : "vpdpbusd.";
    return Intrinsic(StrCat("x86.avx512.", name, 32 * lanes), {sum, inputs, w}, kWord);
  }
  const char* name = lanes == 16  ? "x86.avx512.pmaddw.d.512"
                     : lanes == 8 ? "x86.avx2.pmadd.wd"
                                  : "x86.sse2.pmadd.wd";
  // Integer additions may be reordered, and LLVM would keep every product until the last is known.
  const Val result = sum + Intrinsic(name, {Halves(x, lanes), Halves(w, lanes)}, kWord);
  return InPlace(result, result, result);
}

Val AddWords(DataType operands, const Val& a, const Val& b) {
  if (operands == DataType::kFloat32) return a + b;
  return Reinterpret(Halves(a, b.lanes()) + Halves(b, b.lanes()), kWord);
}

Val JoinLowHalves(const Val& a, const Val& b) {
  const int lanes = a.lanes();
  std::vector<int> even(size_t{2} * lanes);
  for (int i = 0; i < 2 * lanes; ++i) even[i] = 2 * i;
  return Reinterpret(Shuffle(Halves(a, lanes), Halves(b, lanes), even), kWord);
}

}  // namespace pir::cinn

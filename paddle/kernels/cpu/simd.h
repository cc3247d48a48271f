// Lets a hot loop use the widest vectors of the CPU that runs it, in a library built for the
// oldest.
#pragma once

// Everything between WithWidestVectors and the arithmetic must carry this, so that it is compiled
// as part of the function that has the instruction set.
#define PIR_INLINE __attribute__((always_inline))

namespace pir::cpu {

#ifdef __x86_64__
template <typename Body>
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw,fma")]] auto WithAvx512(const Body& body) {
  return body.template operator()<64>();
}

template <typename Body>
[[gnu::target("avx2,fma")]] auto WithAvx2(const Body& body) {
  return body.template operator()<32>();
}
#endif

// Returns `body.operator()<kBytes>()`, for the size of a vector register.
//
//   WithWidestVectors([&]<int kBytes>() PIR_INLINE { ... });
template <typename Body>
auto WithWidestVectors(const Body& body) {
#ifdef __x86_64__
  // Every CPU with this part of AVX-512 has the other three.
  if (__builtin_cpu_supports("avx512bw")) return WithAvx512(body);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return WithAvx2(body);
#endif
  return body.template operator()<16>();
}

}  // namespace pir::cpu

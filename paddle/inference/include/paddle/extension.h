// The tensor that hooks are given. This header is valid C++11.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace paddle {

enum class DataType {
  UNDEFINED,
  BOOL,
  UINT8,
  INT8,
  INT16,
  INT32,
  INT64,
  FLOAT16,
  BFLOAT16,
  FLOAT32,
  FLOAT64,
  COMPLEX64,
  COMPLEX128,
};

// The bits of 16-bit floats. They have no arithmetic.
struct float16 {
  uint16_t x;
};
struct bfloat16 {
  uint16_t x;
};

// The DataType of elements of type T.
template <typename T>
struct DataTypeOf;
#define PADDLE_ELEMENT_TYPE(T, enumerator)                   \
  template <>                                                \
  struct DataTypeOf<T> {                                     \
    static DataType value() { return DataType::enumerator; } \
  }
PADDLE_ELEMENT_TYPE(bool, BOOL);
PADDLE_ELEMENT_TYPE(uint8_t, UINT8);
PADDLE_ELEMENT_TYPE(int8_t, INT8);
PADDLE_ELEMENT_TYPE(int16_t, INT16);
PADDLE_ELEMENT_TYPE(int32_t, INT32);
PADDLE_ELEMENT_TYPE(int64_t, INT64);
PADDLE_ELEMENT_TYPE(float16, FLOAT16);
PADDLE_ELEMENT_TYPE(bfloat16, BFLOAT16);
PADDLE_ELEMENT_TYPE(float, FLOAT32);
PADDLE_ELEMENT_TYPE(double, FLOAT64);
PADDLE_ELEMENT_TYPE(std::complex<float>, COMPLEX64);
PADDLE_ELEMENT_TYPE(std::complex<double>, COMPLEX128);
#undef PADDLE_ELEMENT_TYPE

struct CPUPlace {};

// Row-major values that never change. Copies share them, and may be kept for any time.
class Tensor {
 public:
  Tensor() = default;
  Tensor(std::string name, DataType dtype, std::vector<int64_t> shape,
         std::shared_ptr<const void> data)
      : name_(std::move(name)), dtype_(dtype), shape_(std::move(shape)), data_(std::move(data)) {}

  const std::string& name() const { return name_; }
  DataType dtype() const { return dtype_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  int64_t numel() const;
  bool is_cpu() const { return true; }

  // Throws unless T is the element type.
  template <typename T>
  const T* data() const {
    return static_cast<const T*>(CheckedData(DataTypeOf<T>::value()));
  }

  // A tensor with memory of its own.
  Tensor copy_to(const CPUPlace& place, bool blocking) const;

 private:
  const void* CheckedData(DataType asked) const;

  std::string name_;
  DataType dtype_ = DataType::UNDEFINED;
  std::vector<int64_t> shape_;
  std::shared_ptr<const void> data_;
};

}  // namespace paddle

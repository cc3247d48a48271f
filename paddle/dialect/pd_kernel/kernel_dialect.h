// What the lowering makes: ops that name their kernels, on tensors that have places.
#pragma once

#include <optional>
#include <string>

#include "paddle/dialect/op/record.h"
#include "paddle/dialect/pd_kernel/kernel_key.h"
#include "paddle/ir/dialect.h"
#include "paddle/ir/op_base.h"

namespace pir {

class KernelDialect : public Dialect {
 public:
  explicit KernelDialect(IrContext* context);
  static const char* name() { return "pd_kernel"; }

  void PrintType(Type type, IrPrinter& printer) const override;
  Type ParseType(std::string_view name, IrParser& parser) const override;
};

// A tensor type and a place: `pd_kernel.cpu_tensor<2x3xf32>` for a builtin.tensor, and as in
// `pd_kernel.gpu<pd_op.unranked<f32>>` for any other.
class AllocatedDenseTensorType
    : public TypeBase<AllocatedDenseTensorType, std::tuple<Place, Type>> {
 public:
  static std::string_view name() { return "allocated"; }

  Place place() const { return std::get<Place>(data()); }
  Type tensor_type() const { return std::get<Type>(data()); }
};

// The type at `place`, or each element of a vec. A tensor array is a list on the host, and a null
// type is nowhere; they are returned as they are.
Type WithPlace(Type type, Place place);
// The tensor type of an allocated type. Any other is returned as it is.
Type WithoutPlace(Type type);

// `(pd_kernel.KernelKey)<backend:CPU|layout:NCHW|dtype:float32>`
class KernelAttribute : public AttrBase<KernelAttribute, KernelKey> {
 public:
  static std::string_view name() { return "KernelKey"; }
  void Print(IrPrinter& printer) const;
  static KernelAttribute Parse(IrParser& parser);
};

// An op that has a record, with the kernel chosen for it. It keeps the op's operands, results and
// attributes.
class PhiKernelOp : public Op<PhiKernelOp> {
 public:
  using Op::Op;
  static const char* name() { return "pd_kernel.phi_kernel"; }
  static constexpr uint32_t attributes_num = 3;
  static constexpr const char* attributes_name[] = {"op_name", "kernel_name", "kernel_key"};
  static void Build(Builder& builder, OperationArgument& argument, const OpRecord& op,
                    const KernelKey& key, const std::vector<Value>& operands,
                    AttributeMap attributes, const std::vector<Type>& result_types);
  void VerifySig() const;

  const std::string& op_name() const;
  const std::string& kernel_name() const;
  KernelKey kernel_key() const;
  const OpRecord& record() const;

  // Whether the kernel may work in the buffer of its record's `inplace_arg`.
  bool is_inplace() const;
  void set_inplace() const;
  // Whether it runs on the CPU in a program for the GPU.
  bool is_fallback() const;
  void set_fallback() const;
};

// The op that copies a tensor to a place.
std::string_view CopyOpName(Place to);
// Where a lowered op copies its operand to, if it is such a copy.
std::optional<Place> CopyDestination(const Operation& op);

// The position among an op's operands of its record's argument `arg`, which is an operand.
size_t OperandIndex(const OpRecord& op, int arg);
// The argument that operand `index` belongs to.
const ArgRecord& ArgOfOperand(const OpRecord& op, size_t index);

}  // namespace pir

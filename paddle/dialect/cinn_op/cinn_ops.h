// What the fusing compiler leaves in a program: first groups, then the kernels made of them.
#pragma once

#include <memory>
#include <vector>

#include "paddle/ir/dialect.h"
#include "paddle/ir/op_base.h"
#include "paddle/runtime/compiled_kernel.h"

namespace pir::cinn {

class CinnOpDialect : public Dialect {
 public:
  explicit CinnOpDialect(IrContext* context);
  static const char* name() { return "cinn_op"; }
};

class CinnRuntimeDialect : public Dialect {
 public:
  explicit CinnRuntimeDialect(IrContext* context);
  static const char* name() { return "cinn_runtime"; }
};

// Ops that are compiled together. They read outside values directly, and a cf.yield gives the
// results. `Build` leaves the block empty.
class GroupOp : public Op<GroupOp> {
 public:
  using Op::Op;
  static const char* name() { return "cinn_op.group"; }
  static void Build(Builder& builder, OperationArgument& argument,
                    const std::vector<Type>& result_types);
  void VerifySig() const;
  void VerifyRegion() const;

  Block& block() const { return operation()->region(0).front(); }
};

// The context keeps the kernel alive. Machine code has no text form, so this prints but does not
// parse.
class CompiledKernelAttribute
    : public AttrBase<CompiledKernelAttribute, std::shared_ptr<const CompiledKernel>> {
 public:
  static std::string_view name() { return "Kernel"; }
  void Print(IrPrinter& printer) const;
};

// Runs a compiled group on its operands.
class JitKernelOp : public Op<JitKernelOp> {
 public:
  using Op::Op;
  static const char* name() { return "cinn_runtime.jit_kernel"; }
  static void Build(Builder& builder, OperationArgument& argument, const std::vector<Value>& inputs,
                    const std::vector<Type>& result_types,
                    const std::shared_ptr<const CompiledKernel>& kernel);
  void VerifySig() const;

  const CompiledKernel& kernel() const;
};

}  // namespace pir::cinn

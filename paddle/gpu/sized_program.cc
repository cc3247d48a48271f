#include "paddle/gpu/sized_program.h"

#include <algorithm>

#include "paddle/gpu/memory.h"
#include "paddle/runtime/threads.h"

namespace pir::gpu {
namespace {

void RequireSmall(int64_t elements) {
  PIR_REQUIRE(elements <= kMaxElements, "a tensor of ", elements,
              " elements is past the GPU's limit of ", kMaxElements);
}

// An axis of extent 1 may come with any stride, and libraries want one that could be real.
MatrixStrides Strides(int64_t rows, int64_t row, int64_t columns, int64_t column, int64_t batch) {
  if (column == 1 && (rows == 1 || row >= columns)) return {rows == 1 ? columns : row, 1, batch};
  if (columns == 1) return {rows == 1 ? 1 : row, 1, batch};
  return {1, column, batch};
}

template <size_t kSize>
std::array<int64_t, kSize> ToArray(const Ints& values) {
  std::array<int64_t, kSize> array{};
  std::copy_n(values.begin(), kSize, array.begin());
  return array;
}

}  // namespace

SizedProgram::SizedProgram(const LaunchProgram& program, std::span<const int64_t> symbols)
    : program_(program), symbols_(symbols.begin(), symbols.end()) {
  for (const StageBuffer& buffer : program.buffers) sizes_.push_back((*this)(buffer.size));
  for (const Access& access : program.accesses) Check(access);
  for (size_t i = 0; i < program.launches.size(); ++i) {
    const Launch& launch = program.launches[i];
    if ((*this)(launch.condition) < 0) continue;
    for (const int buffer : launch.buffers) RequireSmall(sizes_[buffer]);
    Step step{i};
    if (std::visit([&](const auto& call) { return Size(call, step); }, launch.call))
      steps_.push_back(std::move(step));
  }
  // Here the driver compiles the kernels that have not run before, which is slow.
  const auto find = [&](int64_t i, int /*slot*/) {
    if (const auto* call = std::get_if<KernelCall>(&program.launches[steps_[i].launch].call))
      steps_[i].function = call->module->Find(kKernelName);
  };
  constexpr int64_t kWorthThreads = 16;
  if (std::ssize(steps_) >= kWorthThreads) {
    ParallelFor(std::ssize(steps_), find);
  } else {
    for (int64_t i = 0; i < std::ssize(steps_); ++i) find(i, 0);
  }
  PlaceTemporaries();
}

void SizedProgram::Check(const Access& access) const {
  const Ints extents = Evaluate(access.extents, symbols_);
  if (std::ranges::any_of(extents, [](int64_t extent) { return extent <= 0; })) return;
  Dim first = (*this)(access.view.offset);  // Arithmetic on a Dim throws if it overflows.
  Dim last = first;
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    const Dim reach =
        Dim((extents[axis] - 1) / access.view.divisors[axis]) * (*this)(access.view.strides[axis]);
    (reach.value() < 0 ? first : last) += reach;
  }
  PIR_REQUIRE(first.value() >= 0 && last.value() < sizes_[access.view.buffer],
              "a compiled kernel reaches outside a tensor");
}

bool SizedProgram::Size(const KernelCall& call, Step& step) const {
  step.blocks = (*this)(call.blocks);
  RequireSmall(step.blocks);
  for (const KernelArgument& argument : call.arguments)
    step.arguments.push_back((*this)(argument.number));
  return step.blocks > 0;
}

// The library takes the longest batch axis, and the others are a loop of calls.
bool SizedProgram::Size(const MatmulCall& call, Step& step) const {
  const Ints domain = Evaluate(call.domain, symbols_);
  if (std::ranges::count(domain, 0) > 0) return false;
  const int64_t depth = (*this)(call.depth);
  PIR_REQUIRE(depth > 0, "a large matrix product on the GPU sums nothing");
  const Ints x = Evaluate(call.x.strides, symbols_);
  const Ints weights = Evaluate(call.weights.strides, symbols_);
  const Ints out = Evaluate(call.out.strides, symbols_);
  const size_t row = domain.size() - 2;
  const size_t column = row + 1;
  const size_t batch = std::max_element(domain.begin(), domain.begin() + row) - domain.begin();
  const bool is_batched = batch < row && domain[batch] > 1;
  const auto along_batch = [&](const Ints& strides) { return is_batched ? strides[batch] : 0; };
  step.matmul = {
      .dtype = program_.buffers[call.out.buffer].dtype,
      .batch = is_batched ? domain[batch] : 1,
      .rows = domain[row],
      .columns = domain[column],
      .depth = depth,
      .x = Strides(domain[row], x[row], depth, (*this)(call.x_step), along_batch(x)),
      .weights = Strides(depth, (*this)(call.weights_step), domain[column], weights[column],
                         along_batch(weights)),
      .out = Strides(domain[row], out[row], domain[column], out[column], along_batch(out))};
  step.shifts = {{}};
  for (size_t axis = 0; axis < row; ++axis) {
    const size_t known = step.shifts.size();
    for (size_t i = 0; axis != batch && i < known * (domain[axis] - 1); ++i) {
      const std::array<int64_t, 3> before = step.shifts[i];
      step.shifts.push_back(
          {before[0] + x[axis], before[1] + weights[axis], before[2] + out[axis]});
    }
  }
  return true;
}

bool SizedProgram::Size(const ConvolutionCall& call, Step& step) const {
  step.convolution = {.dtype = program_.buffers[call.out.buffer].dtype,
                      .x = ToArray<4>(Evaluate(call.image, symbols_)),
                      .filter = ToArray<4>(call.filter),
                      .out = ToArray<4>(Evaluate(call.domain, symbols_)),
                      .strides = ToArray<2>(call.strides),
                      .dilations = ToArray<2>(call.dilations),
                      .pads = ToArray<2>(call.pads)};
  if (std::ranges::count(step.convolution.out, 0) > 0) return false;
  PIR_REQUIRE(std::ranges::count(step.convolution.x, 0) == 0,
              "a large convolution on the GPU sees only padding");
  return true;
}

// A buffer has its place from the first step that names it to the last.
void SizedProgram::PlaceTemporaries() {
  std::vector<bool> is_outside;
  for (const StageBuffer& buffer : program_.buffers)
    is_outside.push_back(buffer.input >= 0 || buffer.constant);
  for (const StageResult& result : program_.results) is_outside[result.buffer] = true;
  std::vector<const Step*> last(sizes_.size());
  for (const Step& step : steps_) {
    for (const int buffer : program_.launches[step.launch].buffers) last[buffer] = &step;
  }
  const auto bytes = [&](int buffer) {
    return sizes_[buffer] * SizeOf(program_.buffers[buffer].dtype);
  };
  FreeList free(SIZE_MAX / 2);
  std::vector<std::optional<size_t>> offsets(sizes_.size());
  for (const Step& step : steps_) {
    const std::vector<int>& buffers = program_.launches[step.launch].buffers;
    for (const int buffer : buffers) {
      if (is_outside[buffer] || offsets[buffer]) continue;
      const size_t offset = *(offsets[buffer] = free.Take(bytes(buffer)));
      temporaries_.emplace_back(buffer, offset);
      workspace_bytes_ = std::max(workspace_bytes_, offset + FreeList::Rounded(bytes(buffer)));
    }
    for (const int buffer : buffers) {
      if (!is_outside[buffer] && last[buffer] == &step)
        free.Release(*offsets[buffer], bytes(buffer));
    }
  }
}

void SizedProgram::Locate(std::byte* workspace, std::span<std::byte*> addresses) const {
  for (const auto& [buffer, offset] : temporaries_) addresses[buffer] = workspace + offset;
}

ProductOperands SizedProgram::Operands(const ProductViews& views,
                                       std::span<std::byte* const> addresses,
                                       const std::array<int64_t, 3>& shifts) const {
  const auto address = [&](const View& view, int64_t shift) -> void* {
    if (view.buffer < 0) return nullptr;
    const auto element = static_cast<int64_t>(SizeOf(program_.buffers[view.buffer].dtype));
    return addresses[view.buffer] + ((*this)(view.offset) + shift) * element;
  };
  return {.x = address(views.x, shifts[0]),
          .weights = address(views.weights, shifts[1]),
          .out = address(views.out, shifts[2]),
          .bias = address(views.bias, 0),
          .residual = address(views.residual, shifts[2]),
          .scale = views.scale,
          .relu = views.relu};
}

void SizedProgram::Enqueue(const Step& step, std::span<std::byte* const> addresses, int32_t* status,
                           Queue& queue) const {
  const auto& call = program_.launches[step.launch].call;
  if (const auto* kernel = std::get_if<KernelCall>(&call)) {
    Ints arguments = step.arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const int buffer = kernel->arguments[i].buffer;
      if (buffer >= 0) arguments[i] = reinterpret_cast<intptr_t>(addresses[buffer]);
      if (buffer == KernelArgument::kStatus) arguments[i] = reinterpret_cast<intptr_t>(status);
    }
    queue.Launch(step.function, step.blocks, kernel->threads, arguments);
  } else if (const auto* matmul = std::get_if<MatmulCall>(&call)) {
    for (const std::array<int64_t, 3>& shifts : step.shifts)
      queue.Multiply(step.matmul, Operands(*matmul, addresses, shifts));
  } else {
    queue.Convolve(step.convolution, Operands(std::get<ConvolutionCall>(call), addresses, {}));
  }
}

}  // namespace pir::gpu

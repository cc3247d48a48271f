#include "paddle/dialect/pd_op/signal.h"

#include "paddle/dialect/pd_op/complex.h"
#include "paddle/dialect/prim/fourier.h"

namespace pir::pd {
namespace {

Var TransformAxis(const Var& x, int64_t axis, bool forward) {
  const Var rows = nd::MoveAxis(x, axis, -1);
  return nd::MoveAxis(forward ? prim::Fft(rows) : Conj(prim::Fft(Conj(rows))), -1, axis);
}

int64_t LastOf(const Ints& axes) {
  PIR_REQUIRE(!axes.empty(), "there is no axis to transform");
  return axes.back();
}

void CheckFraming(int64_t hop_length, int64_t axis) {
  PIR_REQUIRE(hop_length > 0, "hop_length must be positive, not ", hop_length);
  PIR_REQUIRE(axis == 0 || axis == -1, "the axis must be 0 or -1, not ", axis);
}

}  // namespace

Var FftC2c(const Var& x, const Ints& axes, const std::string& normalization, bool forward) {
  PIR_REQUIRE(normalization == "forward" || normalization == "backward" || normalization == "ortho",
              "there is no normalization ", normalization);
  PIR_REQUIRE(std::ssize(axes) <= x.rank(), x, " has fewer than ", axes.size(), " axes");
  Var y = x;
  Dim points = 1;
  for (const int64_t axis : axes) {
    y = TransformAxis(y, axis, forward);
    points *= x.dim(axis);
  }
  if (normalization == (forward ? "backward" : "forward")) return y;
  const Var count = nd::FromDim(points, RealType(x.dtype()));
  return y * (1 / (normalization == "ortho" ? nd::Sqrt(count) : count));
}

Var FftR2c(const Var& x, const Ints& axes, const std::string& normalization, bool forward,
           bool onesided) {
  const int64_t last = LastOf(axes);
  const Var complex = nd::Cast(x, PromoteTypes(x.dtype(), DataType::kComplex64));
  const Var y = FftC2c(complex, axes, normalization, forward);
  return onesided ? nd::Slice(y, last, 0, FloorDiv(x.dim(last), 2) + 1) : y;
}

// Once the other axes are transformed, the missing half of the last is the conjugate of the first.
Var FftC2r(const Var& x, const Ints& axes, const std::string& normalization, bool forward,
           int64_t last_dim_size) {
  const int64_t last = LastOf(axes);
  const Dim points = last_dim_size > 0 ? last_dim_size : (x.dim(last) - 1) * 2;
  const Dim half = FloorDiv(points, 2) + 1;
  RequireAtLeast(points, 1, x, " is too short to transform");
  RequireAtLeast(x.dim(last), half, x, " is too short for a result of ", points, " points");
  const Var y = FftC2c(nd::Slice(x, last, 0, half), Ints(axes.begin(), axes.end() - 1),
                       normalization, forward);
  const Var mirror = Conj(nd::Flip(nd::Slice(y, last, Min(1, points - half), points - half), last));
  return Real(FftC2c(nd::Concat({y, mirror}, last), {last}, normalization, forward));
}

Var Frame(const Var& x, int64_t frame_length, int64_t hop_length, int64_t axis) {
  CheckFraming(hop_length, axis);
  RequireAtLeast(x.dim(axis), frame_length, x, " is shorter than a frame of ", frame_length);
  const Dim frames = FloorDiv(x.dim(axis) - frame_length, hop_length) + 1;
  const Var starts = nd::Iota(frames, DataType::kInt64, axis, 2) * hop_length;
  return nd::Take(x, starts + nd::Iota(frame_length, DataType::kInt64, -1 - axis, 2), axis);
}

// Frames are cut into pieces of one hop. Piece j of frame i then lands in hop i + j.
Var OverlapAdd(const Var& x, int64_t hop_length, int64_t axis) {
  CheckFraming(hop_length, axis);
  if (axis == -1) {
    const Var frames_first = nd::MoveAxis(nd::MoveAxis(x, -2, 0), -1, 0);
    return nd::MoveAxis(OverlapAdd(frames_first, hop_length, 0), 0, -1);
  }
  const Dim frames = x.dim(0);
  const Dim pieces = CeilDiv(x.dim(1), hop_length);
  const Dim hops = frames + pieces - 1;
  const auto reshaped = [&](const Var& y, Shape leading) {
    leading.insert(leading.end(), x.shape().begin() + 2, x.shape().end());
    return nd::Reshape(y, leading);
  };
  const Var whole = nd::Pad(x, 1, 0, pieces * hop_length - x.dim(1));
  const Var rows = nd::SwapAxes(reshaped(whole, {frames, pieces, hop_length}), 0, 1);
  // Rows of hops + 1, read as rows of hops, each start one place later than the one before.
  const Var flat = reshaped(nd::Pad(rows, 1, 0, pieces), {pieces * (hops + 1), hop_length});
  const Var skewed = reshaped(nd::Slice(flat, 0, 0, pieces * hops), {pieces, hops * hop_length});
  return nd::Slice(nd::Sum(skewed, {0}, false), 0, 0, (frames - 1) * hop_length + x.dim(1));
}

}  // namespace pir::pd

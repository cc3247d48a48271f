#include "paddle/dialect/pd_op/loss.h"

#include "paddle/dialect/nd/math.h"
#include "paddle/dialect/pd_op/activation.h"
#include "paddle/dialect/prim/prim.h"

namespace pir::pd {
namespace {

Var Total(const Var& x) { return nd::Sum(x, nd::AxisRange(0, x.rank()), false); }

// `count` is what a mean divides by.
Var ReduceLoss(const Var& loss, const std::string& reduction, const Var& count) {
  if (reduction == "none") return loss;
  if (reduction == "sum") return Total(loss);
  PIR_REQUIRE(reduction == "mean", "there is no reduction ", reduction);
  return Total(loss) / count;
}

// The element of `x` that each label selects along the axis, or 0 for a label that is ignored.
Var Pick(const Var& x, const Var& label, int64_t axis, int64_t ignore_index) {
  const Var index = nd::Cast(label, DataType::kInt64);
  const Var ignored = nd::Equal(index, ignore_index);
  const Var picked = prim::Gather(x, nd::Where(ignored, 0, index), NormalizeAxis(axis, x.rank()));
  return nd::Where(ignored, 0, picked);
}

}  // namespace

std::tuple<Var, Var> HuberLoss(const Var& input, const Var& label, double delta) {
  const Var residual = label - input;
  const Var size = nd::Abs(residual);
  return {nd::Where(size <= delta, size * size * 0.5, (size - delta / 2) * delta), residual};
}

Var KldivLoss(const Var& x, const Var& label, const std::string& reduction, bool log_target) {
  const Var loss = log_target ? nd::Exp(label) * (label - x)
                              : nd::Where(label <= 0, 0, label * (nd::Log(label) - x));
  if (reduction == "batchmean") return Total(loss) / nd::FromDim(x.dim(0), x.dtype());
  return ReduceLoss(loss, reduction, nd::FromDim(x.numel(), x.dtype()));
}

Var SigmoidCrossEntropyWithLogits(const Var& x, const Var& label, const Var& pos_weight,
                                  bool normalize, int64_t ignore_index) {
  const Var counted = ~nd::Equal(label, ignore_index);
  const Var log = pos_weight ? Logsigmoid(x) * pos_weight : Logsigmoid(x);
  const Var loss = nd::Where(counted, (1 - label) * x - log, 0);
  return normalize ? loss / nd::Maximum(Total(nd::Cast(counted, x.dtype())), 1) : loss;
}

std::tuple<Var, Var> CrossEntropyWithSoftmax(const Var& input, const Var& label, bool soft_label,
                                             bool use_softmax, int64_t ignore_index, int64_t axis) {
  const Var softmax = use_softmax ? Softmax(input, axis) : input;
  // Paddle puts a large number in place of an infinite loss.
  const Var log = nd::Maximum(use_softmax ? LogSoftmax(input, axis) : nd::Log(input), -1e20);
  if (soft_label) return {softmax, -nd::Sum(label * log, {axis})};
  const Var index = label.rank() < input.rank() ? nd::Unsqueeze(label, axis) : label;
  return {softmax, Pick(-log, index, axis, ignore_index)};
}

Var NllLoss(const Var& input, const Var& label, const Var& weight, int64_t ignore_index,
            const std::string& reduction) {
  const Var index = nd::Unsqueeze(label, 1);
  const Var weights = weight ? weight : nd::Full({input.dim(1)}, 1, input.dtype());
  const Var shares = Pick(nd::AlongAxis(weights, 1, input.rank()), index, 1, ignore_index);
  const Var loss = nd::Squeeze(-Pick(input, index, 1, ignore_index) * shares, 1);
  const Var count = Total(shares);
  return ReduceLoss(loss, reduction, nd::Where(nd::Equal(count, 0), 1, count));
}

Var LabelSmooth(const Var& label, const Var& prior_dist, double epsilon) {
  const Var kept = label * (1 - epsilon);
  if (!prior_dist) return kept + epsilon / nd::FromDim(label.dim(-1), label.dtype());
  const Dim copies = CeilDiv(label.numel(), prior_dist.numel());
  const Var tiled = nd::BroadcastTo(nd::Flatten(prior_dist), {copies, prior_dist.numel()});
  const Var prior = nd::Slice(nd::Flatten(tiled), 0, 0, label.numel());
  return kept + nd::Reshape(prior, label.shape()) * epsilon;
}

}  // namespace pir::pd

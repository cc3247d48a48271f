// Layers, losses, detection and quantisation.
#include "paddle/formats/legacy/op_translator.h"

namespace pir::legacy {
namespace {

// In inference, the scales are those that training left in the output.
void QuantizeChannels(OpTranslator& op) {
  if (op.Int("is_test", 0)) op.SetInput("Stored", op.ReadOutput("OutScale"));
  op.Emit();
}

constexpr Rule kRules[] = {
    // Convolution and pooling.
    {"conv2d conv3d depthwise_conv2d", "(Input, Filter) -> Output"},
    {"conv2d_transpose depthwise_conv2d_transpose", "(Input, Filter, output_size) -> Output"},
    {"conv3d_transpose", "(Input, Filter) -> Output"},
    {"deformable_conv deformable_conv_v1",
     "deformable_conv(Input, Offset, Filter, Mask) -> Output"},
    {"pool2d", "(X, ksize)"},
    {"unpool", "(X, Indices, output_size, padding=paddings)"},
    {"unpool3d", "(X, Indices)"},
    {"pool3d", "(X, kernel_size=ksize)"},
    {"max_pool2d_with_index max_pool3d_with_index", "(X, kernel_size=ksize) -> Out, Mask"},
    {"unfold fold", "(X) -> Y"},

    // Normalisation.
    {"batch_norm sync_batch_norm",
     "batch_norm(X, Mean, Variance, Scale, Bias, ~MomentumTensor, data_format=data_layout) -> Y"},
    {"layer_norm instance_norm", "(X, Scale, Bias) -> Y"},
    {"group_norm", "(X, Scale, Bias, data_format=data_layout) -> Y"},
    {"affine_channel", "(X, Scale, Bias)"},
    {"lrn", "(X)"},
    {"norm", "(X) -> Out, Norm"},
    {"spectral_norm", "(Weight, U, V)"},
    {"dropout", "(X, Seed, dropout_prob, mode=dropout_implementation)"},

    // Resampling.
    {"nearest_interp_v2", "nearest_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"linear_interp_v2", "linear_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"bilinear_interp_v2",
     "bilinear_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"bicubic_interp_v2", "bicubic_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"trilinear_interp_v2",
     "trilinear_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"nearest_interp",
     "legacy_nearest_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"bilinear_interp",
     "legacy_bilinear_interp(X, OutSize, SizeTensor, Scale, data_format=data_layout)"},
    {"grid_sampler", "grid_sample(X, Grid) -> Output"},
    {"affine_grid", "(Theta, OutputShape/output_shape) -> Output"},
    {"pixel_shuffle pixel_unshuffle channel_shuffle shuffle_channel temporal_shift", "(X)"},

    // Sequences.
    {"rnn", "(Input, PreState, WeightList, SequenceLength) -> Out, _, State"},
    {"viterbi_decode", "(Input, Transition, Length) -> Scores, Path"},

    // Losses.
    {"bce_loss", "(X, Label)"},
    {"sigmoid_cross_entropy_with_logits", "(X, Label, pos_weight)"},
    {"kldiv_loss", "(X, Target) -> Loss[1]"},
    {"log_loss", "(Predicted, Labels) -> Loss"},
    {"nll_loss", "(X, Label, Weight) -> Out[1]"},
    {"huber_loss", "(X, Y) -> Out, Residual"},
    {"label_smooth", "(X, PriorDist)"},
    {"softmax_with_cross_entropy", "cross_entropy_with_softmax(Logits, Label) -> Softmax, Loss"},

    // Fused layers.
    {"fused_rotary_position_embedding", "(q, k, v, sin, cos, position_ids) -> out_q, out_k, out_v"},
    {"fused_gemm_epilogue", "(X, Y, Bias)"},

    // Detection.
    {"yolo_box", "(X, ImgSize) -> Boxes, Scores"},
    {"prior_box", "(Input, Image) -> Boxes, Variances"},
    {"density_prior_box", "(Input, Image) -> Boxes, Variances"},
    {"anchor_generator", "(Input) -> Anchors, Variances"},
    {"box_clip", "(Input, ImInfo) -> Output"},
    {"box_coder", "(PriorBox, PriorBoxVar, TargetBox) -> OutputBox"},
    {"nms", "(Boxes, threshold=iou_threshold) -> KeepBoxesIdxs"},
    {"multiclass_nms", "(BBoxes, Scores)"},
    {"multiclass_nms2 multiclass_nms3",
     "multiclass_nms3(BBoxes, Scores, RoisNum) -> Out, Index, NmsRoisNum"},
    {"matrix_nms", "(BBoxes, Scores) -> Out, Index, RoisNum"},
    {"roi_align roi_pool psroi_pool", "(X, ROIs, RoisNum)"},
    {"generate_proposals_v2",
     "generate_proposals(Scores, BboxDeltas, ImShape, Anchors, Variances, "
     "pre_nms_top_n=pre_nms_topN, post_nms_top_n=post_nms_topN) -> RpnRois, RpnRoiProbs, "
     "RpnRoisNum"},
    {"distribute_fpn_proposals",
     "(FpnRois, RoisNum) -> MultiFpnRois, MultiLevelRoIsNum, RestoreIndex"},

    // Quantisation.
    {"quantize_linear dequantize_linear", "(X, Scale, ZeroPoint, InAccum, InState) -> Y"},
    {"fake_quantize_abs_max fake_quantize_dequantize_abs_max "
     "fake_channel_wise_quantize_dequantize_abs_max",
     "(X) -> Out, OutScale"},
    {"fake_channel_wise_quantize_abs_max", "(X, Stored) -> Out, OutScale", QuantizeChannels},
    {"fake_quantize_moving_average_abs_max fake_quantize_dequantize_moving_average_abs_max",
     "(X, InScale, InAccum, InState) -> Out, OutScale"},
    {"fake_quantize_range_abs_max", "(X, InScale, Iter) -> Out, OutScale"},
    {"fake_dequantize_max_abs dequantize_abs_max", "(X, Scale)"},
    {"fake_channel_wise_dequantize_max_abs", "(X, Scales)"},
    {"moving_average_abs_max_scale", "assign(X, ~InAccum, ~InState)"},
};

}  // namespace

std::span<const Rule> NetworkRules() { return kRules; }

}  // namespace pir::legacy

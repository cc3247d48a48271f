# Choosing among boxes, and pooling what lies in them. Where the boxes of a batch are in one list, a
# `rois_num` or `boxes_num` says how many each image has. Of equal scores the first is preferred.

# Boxes and scores are [N, M, 4] and [N, classes, M], or [M, classes, 4] and [M, classes]. A row of
# `out` is a class, a score and a box.
- op: multiclass_nms3
  args: >
    (Tensor bboxes, Tensor scores, Tensor? rois_num, float score_threshold, int nms_top_k,
    int keep_top_k, float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1,
    int background_label = 0)
  output: Tensor(out), Tensor(index), Tensor(nms_rois_num)
  kernel: MulticlassNms
  dtypes: WideFloat

# With no detections the result is [[-1]].
- op: multiclass_nms
  args: >
    (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
    float nms_threshold = 0.3, float nms_eta = 1, bool normalized = true, int background_label = 0)
  dtypes: WideFloat

- op: matrix_nms
  args: >
    (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
    float post_threshold = 0, bool use_gaussian = false, float gaussian_sigma = 2,
    int background_label = 0, bool normalized = true)
  output: Tensor(out), Tensor(index), Tensor(roisnum)
  kernel: MatrixNms
  dtypes: WideFloat

# The boxes come best first. The result lists those that are kept.
- op: nms
  args: (Tensor x, float threshold = 1)
  kernel: Nms
  dtypes: WideFloat

- op: generate_proposals
  args: >
    (Tensor scores, Tensor bbox_deltas, Tensor im_shape, Tensor anchors, Tensor variances,
    int pre_nms_top_n, int post_nms_top_n, float nms_thresh, float min_size, float eta,
    bool pixel_offset = true)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  dtypes: WideFloat

- op: distribute_fpn_proposals
  args: >
    (Tensor fpn_rois, Tensor? rois_num, int min_level, int max_level, int refer_level,
    int refer_scale, bool pixel_offset = true)
  output: Tensor[](multi_fpn_rois), Tensor[](multi_level_rois_num), Tensor(restore_index)
  kernel: DistributeFpnProposals
  dtypes: WideFloat

- op: roi_align
  args: >
    (Tensor x, Tensor boxes, Tensor? boxes_num, int pooled_height = 1, int pooled_width = 1,
    float spatial_scale = 1, int sampling_ratio = -1, bool aligned = false)
  dtypes: Float

- op: roi_pool
  args: >
    (Tensor x, Tensor boxes, Tensor? boxes_num, int pooled_height = 1, int pooled_width = 1,
    float spatial_scale = 1)
  dtypes: Float

- op: psroi_pool
  args: >
    (Tensor x, Tensor boxes, Tensor? boxes_num, int pooled_height = 1, int pooled_width = 1,
    int output_channels = 1, float spatial_scale = 1)
  dtypes: Float

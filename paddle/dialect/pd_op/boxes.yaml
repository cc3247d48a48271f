# Making and coding boxes, which are [left, top, right, bottom].

- op: prior_box
  args: >
    (Tensor input, Tensor image, float[] min_sizes, float[] max_sizes = [],
    float[] aspect_ratios = [], float[] variances = [], bool flip = true, bool clip = true,
    float step_w = 0, float step_h = 0, float offset = 0.5,
    bool min_max_aspect_ratios_order = false)
  output: Tensor(out), Tensor(var)
  dtypes: Float

# Each size is repeated on a grid of density by density points within a cell.
- op: density_prior_box
  args: >
    (Tensor input, Tensor image, int[] densities, float[] fixed_sizes, float[] fixed_ratios,
    float[] variances = [], bool clip = true, float step_w = 0, float step_h = 0,
    float offset = 0.5, bool flatten_to_2d = false)
  output: Tensor(boxes), Tensor(variances_out)
  dtypes: Float

- op: anchor_generator
  args: >
    (Tensor input, float[] anchor_sizes, float[] aspect_ratios, float[] variances,
    float[] stride = [16, 16], float offset = 0.5)
  output: Tensor(anchors), Tensor(variances_out)
  dtypes: Float

# `im_info` is [[height, width, scale]] of one resized image. The boxes are in the original.
- op: box_clip
  args: (Tensor input, Tensor im_info)
  output: Tensor(output)
  dtypes: Float

- op: box_coder
  args: >
    (Tensor prior_box, Tensor? prior_box_var, Tensor target_box,
    str code_type = "encode_center_size", bool box_normalized = true, int axis = 0,
    float[] variance = [])
  output: Tensor(output_box)
  dtypes: Float

- op: yolo_box
  args: >
    (Tensor x, Tensor img_size, int[] anchors = [], int class_num = 1, float conf_thresh = 0.01,
    int downsample_ratio = 32, bool clip_bbox = true, float scale_x_y = 1, bool iou_aware = false,
    float iou_aware_factor = 0.5)
  output: Tensor(boxes), Tensor(scores)
  dtypes: Float

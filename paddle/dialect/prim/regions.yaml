# Regions of NHWC images. Each box is cut into `bins`, [rows, columns], which give one pixel each.
# `counts` says how many of the boxes each image has.

# The mean of bilinear samples: `ratio` of them along each side of a bin, or about one a pixel.
- op: sample_regions
  args: (Tensor x, Tensor boxes, Tensor? counts, int[] bins, float scale, int ratio, bool aligned)
  kernel: SampleRegions
  dtypes: WideFloat

- op: max_of_regions
  args: (Tensor x, Tensor boxes, Tensor? counts, int[] bins, float scale)
  kernel: MaxOfRegions
  dtypes: WideFloat

# The channels of `x` are (result channel, bin), and each bin reads only its own.
- op: mean_of_regions
  args: (Tensor x, Tensor boxes, Tensor? counts, int[] bins, float scale)
  kernel: MeanOfRegions
  dtypes: WideFloat

# pd_op.generate_proposals, with scores and deltas channels-last.
- op: proposals
  args: >
    (Tensor scores, Tensor deltas, Tensor image_sizes, Tensor anchors, Tensor variances,
    int most_tried, int most_kept, float threshold, float min_size, float eta, bool in_pixels)
  output: Tensor(boxes), Tensor(box_scores), Tensor(counts)
  kernel: Proposals
  dtypes: WideFloat

# Symmetric quantisation, simulated on floats. A scale is the largest magnitude, not the step.
# round_type 0 takes halves to even and reaches one level further down; 1 takes them away from zero.

# A negative axis means one scale for the tensor. With no `qmax`, `bit_length` gives the top level.
- op: quantize_linear
  args: (Tensor x, Tensor scale, Tensor? zero_point, Tensor? in_accum, Tensor? in_state,
         int quant_axis = 0, int bit_length = 8, int qmax = 0, int round_type = 0,
         bool is_test = true, bool only_observer = false, float moving_rate = 0.9)
  dtypes: Float

- op: dequantize_linear
  args: (Tensor x, Tensor scale, Tensor? zero_point, Tensor? in_accum, Tensor? in_state,
         int quant_axis = 0, int bit_length = 8, int qmax = 0, bool only_observer = false)
  dtypes: OrderedNumber

- op: fake_quantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_quantize_dequantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

# Legacy files hold the scales that training left.
- op: fake_channel_wise_quantize_abs_max
  args: (Tensor x, Tensor? stored_scale, int bit_length = 8, int round_type = 1, int quant_axis = 0)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_channel_wise_quantize_dequantize_abs_max
  args: (Tensor x, int bit_length = 8, int round_type = 1, int quant_axis = 0)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_quantize_range_abs_max
  args: (Tensor x, Tensor in_scale, Tensor? iter, int bit_length = 8, bool is_test = false,
         int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_quantize_moving_average_abs_max
  args: (Tensor x, Tensor in_scale, Tensor? in_accum, Tensor? in_state, float moving_rate = 0.9,
         int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_quantize_dequantize_moving_average_abs_max
  args: (Tensor x, Tensor in_scale, Tensor? in_accum, Tensor? in_state, float moving_rate = 0.9,
         int bit_length = 8, bool is_test = false, int round_type = 1)
  output: Tensor(out), Tensor(out_scale)
  dtypes: Float

- op: fake_dequantize_max_abs
  args: (Tensor x, Tensor scale, float max_range)
  dtypes: OrderedNumber

- {op: dequantize_abs_max, like: fake_dequantize_max_abs}

- op: fake_channel_wise_dequantize_max_abs
  args: (Tensor x, Tensor[] scales, int[] quant_bits = [8], int quant_axis = 0,
         int x_num_col_dims = 1)
  dtypes: Float

# Recurrent layers, and decoding what they give.

# `x` is [time, batch, features]. `weight_list` has the input and hidden weights of each direction
# of each layer, and then their biases in the same order.
- op: rnn
  args: >
    (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor? sequence_length,
    Tensor? dropout_state_in, bool is_bidirec = false, int hidden_size = 100, int num_layers = 1,
    str mode = "RNN_TANH")
  output: Tensor(out), Tensor(dropout_state_out), Tensor[](state)
  dtypes: Float

# `path` is as long as the longest sequence, and 0 past the end of the others.
- op: viterbi_decode
  args: (Tensor potentials, Tensor transition_params, Tensor lengths, bool include_bos_eos_tag = true)
  output: Tensor(scores), Tensor(path)
  kernel: ViterbiDecode
  dtypes: WideFloat

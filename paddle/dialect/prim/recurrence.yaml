# The part of a recurrent layer that cannot be done for all time steps at once.

# `mode` is LSTM, GRU, RNN_TANH or RNN_RELU. The second direction, if there is one, runs backwards.
# The hidden units come in blocks of kRecurrenceBlock, and a block has a run of them for each gate:
#   inputs   [time, batch, directions, blocks, gates, block], already projected
#   weights  [directions, blocks, hidden, gates, block]
#   bias     [directions, blocks, gates, block], added to the product of the state and the weights
#   states   [1 or, with an LSTM's cell, 2, directions, batch, hidden]
#   out      [time, batch, directions, hidden]
# Past the length of its sequence, a state stays as it is and the output is 0.
- op: recurrence
  args: (Tensor inputs, Tensor weights, Tensor bias, Tensor states, Tensor? lengths, str mode)
  output: Tensor(out), Tensor(last_states)
  kernel: Recurrence
  dtypes: WideFloat

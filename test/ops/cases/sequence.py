import paddle
from spec import Case, f32, f64, given, tensor


class Repeatable(paddle.nn.initializer.Initializer):
    """Random values that are the same under every version of Paddle."""

    def forward(self, parameter, block=None):
        self.count = getattr(self, "count", 0) + 1
        dtype = paddle.get_default_dtype()
        values = tensor(dtype, *parameter.shape, low=-0.5, high=0.5).draw(self.count, 0)
        return paddle.nn.initializer.Assign(values)(parameter, block)


def layer(kind, hidden, **options):
    def function(x, lengths=None, *states):
        attributes = {
            f"{name}_attr": paddle.ParamAttr(initializer=Repeatable())
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        }
        before = paddle.get_default_dtype()
        paddle.set_default_dtype("float64" if "64" in str(x.dtype) else "float32")
        net = getattr(paddle.nn, kind)(x.shape[-1], hidden, **options, **attributes)
        paddle.set_default_dtype(before)
        net.eval()
        initial = states if len(states) == 2 else states[0] if states else None
        return net(x, initial, lengths)

    return function


def viterbi(*tensors):
    return [paddle.text.viterbi_decode(*tensors, ends) for ends in (False, True)]


STEPS = f32((1, 7), (4, 2), 3)
PADDED = f32(6, 4, 3), given([4, 1, 3, 4, 2, 4], "int64")
BOTH_WAYS = {"direction": "bidirect", "num_layers": 2}

CASES = {
    "lstm": Case(layer("LSTM", 5, **BOTH_WAYS), STEPS),
    "lstm_lengths": Case(layer("LSTM", 4, **BOTH_WAYS), *PADDED, f32(4, 6, 4), f32(4, 6, 4)),
    "lstm_saturated": Case(layer("LSTM", 3), f32(2, 3, 2, low=-900, high=900), tolerance=1e-4),
    "lstm_double": Case(layer("LSTM", 3), f64(3, 3, 2), tolerance=1e-12),
    "gru": Case(layer("GRU", 18), STEPS),
    "gru_lengths": Case(layer("GRU", 4, **BOTH_WAYS), *PADDED, f32(4, 6, 4)),
    "tanh": Case(layer("SimpleRNN", 16, time_major=True), STEPS),
    "relu": Case(layer("SimpleRNN", 3, activation="relu", **BOTH_WAYS), *PADDED),
    "viterbi": Case(viterbi, f32(4, 6, 5), f32(5, 5), given([5, 1, 3, 2], "int64")),
    "viterbi_many_tags": Case(viterbi, f32(1, 4, 21), f32(21, 21), given([4], "int64")),
}

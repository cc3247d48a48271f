import paddle
from spec import Case, f32, given


def checked(x):
    """Saving prunes an assertion that is not inside a branch."""

    def branch():
        paddle.static.nn.control_flow.Assert(x.min() > 0)
        paddle.static.nn.control_flow.Assert(paddle.shape(x)[0] < 9, [x])
        return x * 2

    return paddle.static.nn.cond(x.max() < 5, branch, lambda: x + 1)


def unreachable(x):
    def branch():
        paddle.static.nn.control_flow.Assert(paddle.full([], False, "bool"))
        return x * 2

    return paddle.static.nn.cond(x.max() > 5, branch, lambda: x + 1)


CASES = {
    "assert_not_reached": Case(unreachable, f32(2)),
    "assert": Case(checked, f32((2, 3), 2, low=1, high=2)),
    "print": Case(lambda x: paddle.static.Print(x) + 1, given([1, 2])),
}

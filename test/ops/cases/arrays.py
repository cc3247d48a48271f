import paddle
from paddle.tensor import array_length, array_read, array_write, create_array
from paddle.tensor.manipulation import tensor_array_to_tensor
from spec import Case, f32, given, raw

ITEMS = f32((2, 3), 4), f32((2, 3), 4)


def index(value):
    return paddle.full([1], value, "int64")


def listed(x, y):
    return create_array("float32", [x, y, x + y])


def overwrite(x, y, i):
    array = array_write(x * y, i, listed(x, y))
    return array_length(array), array_read(array, i), array_read(array, index(2))


def pop(x, y):
    array = listed(x, y)
    return raw("array_pop", array, 0), array_length(array), array_read(array, index(0))


def joined(**options):
    return lambda x, y: tensor_array_to_tensor(listed(x, y), **options)


CASES = {
    "overwrite": Case(overwrite, *ITEMS, given([1], "int64")),
    "concat": Case(joined(axis=0), *ITEMS),
    "stack": Case(joined(axis=1, use_stack=True), *ITEMS),
    "item": Case(lambda x, y: listed(x, y)[-1], *ITEMS),
    "slice": Case(lambda x, y: tensor_array_to_tensor(listed(x, y)[1:3], 0)[0], *ITEMS),
    "like": Case(lambda x, y: raw("create_array_like", listed(x, y), 2.0)[1], *ITEMS, only="pir"),
    "copy": Case(lambda x, y: paddle.assign(listed(x, y))[2], *ITEMS, only="pir"),
    "pop": Case(pop, *ITEMS, only="pir"),
}

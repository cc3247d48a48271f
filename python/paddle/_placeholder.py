"""For classes that clients import or subclass along with their training code."""

from paddle_ir._inert import refuse


class TrainingOnly:
    """Can be imported and subclassed, but not made."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        refuse(type(self).__name__, "training, or the data loading that goes with it")

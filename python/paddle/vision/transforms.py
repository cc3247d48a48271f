"""Classes that clients import for training, which paddle-ir does not do."""

from paddle._placeholder import TrainingOnly


class CenterCrop(TrainingOnly):
    """A placeholder."""


class ColorJitter(TrainingOnly):
    """A placeholder."""


class Compose(TrainingOnly):
    """A placeholder."""


class Normalize(TrainingOnly):
    """A placeholder."""


class Resize(TrainingOnly):
    """A placeholder."""


class ToTensor(TrainingOnly):
    """A placeholder."""

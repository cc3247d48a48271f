"""Classes that clients import for training, which paddle-ir does not do."""

from paddle._placeholder import TrainingOnly


class Dataset:
    """A base class without behaviour."""


class Sampler(TrainingOnly):
    """A placeholder."""


class BatchSampler(Sampler):
    """A placeholder."""


class DistributedBatchSampler(BatchSampler):
    """A placeholder."""


class DataLoader(TrainingOnly):
    """A placeholder."""

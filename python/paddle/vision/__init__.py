"""Importable for clients' sake; see `transforms`."""

from paddle.vision import transforms

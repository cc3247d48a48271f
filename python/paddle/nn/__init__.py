"""Importable for clients' sake. There are no layers."""

from paddle.nn import functional

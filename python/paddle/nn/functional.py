"""Importable for clients' sake. There are no eager ops."""

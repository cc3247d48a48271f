"""What clients ask about the framework's mode."""


def use_pir_api() -> bool:
    """True: JSON programs load."""
    return True

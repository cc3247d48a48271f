"""What clients ask about mixed precision."""


def is_bfloat16_supported(device: object = None) -> bool:
    """False: clients ask in order to run eager models in bfloat16."""
    return False

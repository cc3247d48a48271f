"""What clients ask about distributed training."""


def get_rank(group: object = None) -> int:
    """0: every process stands alone."""
    return 0

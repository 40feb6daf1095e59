"""From the interpreter's own modules, since the job may have a functools.py of its own."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections import defaultdict
    from functools import partial
else:
    from _collections import defaultdict
    from _functools import partial

__all__ = ["defaultdict", "partial"]

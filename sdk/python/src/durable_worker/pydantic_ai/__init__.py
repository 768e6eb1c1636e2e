"""Makes a pydantic-ai agent durable. Give it `capabilities=[Durability(app)]`, and run it in a workflow."""

from ._durability import Durability
from ._operations import StepOptions
from ._running import current_attempt

__all__ = ["Durability", "StepOptions", "current_attempt"]

from gooseneck import Place
from gooseneck_plugins.sdk import Settings, declare


@declare("executor", "serial")
def serial(settings: Settings, place: Place) -> None:
    """Kettle's way: one row after another, in this process, so no workers are needed."""

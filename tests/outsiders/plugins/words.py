from pathlib import Path

from gooseneck import Definition, Hop, Location, Node
from gooseneck_plugins.sdk import declare


@declare("loader", "words")
class Words:
    def __init__(self, registry: object) -> None: ...

    def load(self, path: Path) -> Definition:
        start = Node({"start": True}, kind="entry", type="SPECIAL", name="Start")
        message, at = {"message": path.read_text()}, Location(path, 1, "Say")
        say = Node(message, at, kind="entry", type="WRITE_TO_LOG", name="Say")
        hops = [Hop("Start", "Say")]
        return Definition(kind="job", name=path.stem, path=path, nodes=[start, say], hops=hops)


@declare("loader", "cells")
class Cells:
    def __init__(self, registry: object) -> None: ...

    def load(self, path: Path) -> Definition:
        rows = [[word] for word in path.read_text().split()]
        settings = {"fields": [{"name": "cell"}], "rows": rows}
        grid = Node(settings, kind="step", type="DataGrid", name="Cells")
        return Definition(kind="transformation", name=path.stem, path=path, nodes=[grid])

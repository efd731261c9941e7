from pathlib import Path

from gooseneck import Definition, Node, Result, Run
from gooseneck_plugins.sdk import declare


def leave_a_mark(run: Run) -> Result:
    Path(f"{run.definition.kind}.ran").touch()
    return Result()


job = declare("runner", "job", replaces=True)(leave_a_mark)
transformation = declare("runner", "transformation", replaces=True)(leave_a_mark)
own = declare("runner", "list")(leave_a_mark)


@declare("loader", "list")
class Lists:
    def __init__(self, registry: object) -> None: ...

    def load(self, path: Path) -> Definition:
        say = Node({"message": path.read_text()}, kind="entry", type="WRITE_TO_LOG", name="Say")
        return Definition(kind="list", name=path.stem, path=path, nodes=[say])

from contextlib import closing

from gooseneck_plugins.runners.flow.channel import Channel
from gooseneck_plugins.sdk import Batch, Settings, Step, setting, step


class Blocking(Settings):
    pass_all_rows: bool = setting(doc="If not, only the last row is passed.")


@step("BlockingStep", effect="pure", sets=())
async def blocking(settings: Blocking, step: Step) -> None:
    """Blocking step: sends nothing until its input has ended. Many rows wait on disk."""
    step.declare(layout := await step.input.layout())
    last = Batch(layout)
    with closing(Channel(step.node.name, step.node.name)) as waiting:
        async for batch in step.input:
            if settings.pass_all_rows:
                waiting.put(batch)
            else:
                last = batch[-1:]
        waiting.put(last)
        while waiting.pending:
            await step.emit(waiting.take())

from gooseneck_plugins.sdk import Settings, Step, step


@step("Dummy", effect="pure", sets=(), role="copies")
async def dummy(settings: Settings, step: Step) -> None:
    """Dummy: passes rows on."""
    await step.pass_through()

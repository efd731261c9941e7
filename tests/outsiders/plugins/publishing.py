from gooseneck_plugins.sdk import (
    Caller,
    ChildSettings,
    Entry,
    NamedRow,
    ParameterMapping,
    Raw,
    Rules,
    Scope,
    Settings,
    Step,
    attempt,
    entry,
    load_child,
    row_step,
    setting,
    step,
)


class Publish(Settings):
    variable: Raw = setting(default="DAY", sets=Scope.ROOT)


@row_step("Publish", effect="pure")
def publish(settings: Publish, row: NamedRow, step: Step) -> None:
    step.set(settings.variable, row["day"], Scope.ROOT)


@row_step("PublishDay", effect="pure", sets=["DAY"])
def publish_day(settings: Settings, row: NamedRow, step: Step) -> None:
    step.set("DAY", row["day"], Scope.ROOT)


@step("Silent")
async def silent(settings: Settings, step: Step) -> None:
    await step.pass_through()


class Twice(ChildSettings):
    parameters: list[ParameterMapping] = setting()


RULES = Rules("job", maps_through_table=False)


@entry("TWICE", effect="pure", sets=(), calls=RULES)
def twice(settings: Twice, entry: Entry) -> bool:
    child = load_child(entry, settings, "job")
    caller = Caller(entry, RULES, child, settings.parameters, pass_all=True)
    return all(attempt(entry.engine, caller.call(None, entry.result, ())).success for _ in range(2))

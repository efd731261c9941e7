"""Mapping and Simple mapping: a transformation whose steps join those of its caller."""

from collections.abc import Sequence

from gooseneck import Result
from gooseneck_plugins.calls.caller import Caller
from gooseneck_plugins.calls.children import load_child
from gooseneck_plugins.calls.rules import MAPPING
from gooseneck_plugins.calls.settings import ChildSettings, ParameterMapping
from gooseneck_plugins.runners.flow.flow import Flow
from gooseneck_plugins.sdk import GooseneckError, Raw, Settings, Step, setting, step
from gooseneck_plugins.steps.nesting.mapping_ports import renames_of


class Rename(Settings):
    source: Raw = setting("parent")
    target: Raw = setting("child")


class Port(Settings):
    source_step: Raw = setting("input_step", doc="With none, the only one or all of them.")
    target_step: Raw = setting("output_step", doc="With none, the only one or all of them.")
    main_path: bool = setting(default=True, no_effect="the names of the steps decide where rows go")
    rename_back: bool = setting("rename_on_output")
    renames: list[Rename] = setting("connector")


class Mapping(ChildSettings):
    inputs: list[Port] = setting("mappings/input/mapping")
    outputs: list[Port] = setting("mappings/output/mapping")
    parameters: list[ParameterMapping] = setting("mappings/parameters/variablemapping")
    pass_all: bool = setting("mappings/parameters/inherit_all_vars", default=True)
    allow_multiple_input: bool = setting(no_effect="it only shapes Spoon's dialog")
    allow_multiple_output: bool = setting(no_effect="it only shapes Spoon's dialog")


@step("Mapping", effect="pure", sets=(), calls=MAPPING)
async def mapping(settings: Mapping, step: Step) -> None:
    """Mapping: streams rows through another transformation."""
    child = load_child(step, settings, "transformation")
    caller = Caller(step, MAPPING, child, settings.parameters, pass_all=settings.pass_all)
    run = step.engine.start(caller.call(None, step.run.call.previous, step.run.call.arguments))
    result = Result(success=False, errors=1)
    try:
        flow = Flow(run, step.flow.scheduler, step.flow.run_step)
        _hand_over_inputs(settings, step, flow)
        _hand_over_outputs(settings, step, flow)
        flow.schedule()
        await step.wait_for(flow.steps)
        result = flow.result(success=True)
        step.flow.files.update(flow.files)
    finally:
        step.engine.finish(run, result)


simple_mapping = step("SimpleMapping", effect="pure", sets=(), calls=MAPPING)(
    mapping.implementation
)


def _hand_over_inputs(settings: Mapping, step: Step, flow: Flow) -> None:
    for port in sorted(settings.inputs, key=lambda port: not port.source_step):
        taken = step.input_from(port.source_step) if port.source_step else step.input
        if not (taken.connected or port.target_step):
            continue
        inner = _port_step(flow, "MappingInput", port.target_step, port)
        renames_of(inner).extend((rename.source, rename.target) for rename in port.renames)
        for channel in list(taken.channels):
            step.inbound.remove(channel)
            inner.receive(channel)
        taken.channels.clear()


def _hand_over_outputs(settings: Mapping, step: Step, flow: Flow) -> None:
    back = [
        (rename.target, rename.source)
        for port in settings.inputs
        if port.rename_back
        for rename in port.renames
    ]
    for port in sorted(settings.outputs, key=lambda port: not port.target_step):
        channels = [
            one
            for one in step.output.channels
            if port.target_step.lower() in ("", one.target.lower())
        ]
        if channels:
            inner = _port_step(flow, "MappingOutput", port.source_step, port)
            renames_of(inner).extend([*back, *((one.source, one.target) for one in port.renames)])
            inner.output.channels += channels
            inner.output.distribute = step.output.distribute
            step.output.channels[:] = [one for one in step.output.channels if one not in channels]


def _port_step(flow: Flow, type_id: str, name: str, port: Port) -> Step:
    ports: Sequence[Step] = [one for one in flow.steps if one.node.type == type_id and not one.copy]
    named = [one for one in ports if one.node.name.lower() == name.lower()] or ports
    if len(named) != 1:
        wanted = f"named {name!r}" if name else "exactly once"
        raise GooseneckError(f"{flow.run.definition.path} needs a {type_id} {wanted}", port.at())
    return named[0]

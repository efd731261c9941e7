from typing import Literal

from gooseneck_plugins.rows import BATCH_ROWS, sort_key
from gooseneck_plugins.runners.flow.cursor import Groups
from gooseneck_plugins.sdk import Batch, GooseneckError, Raw, Row, Settings, Step, setting, step


class MergeJoin(Settings):
    join_type: Literal["INNER", "LEFT OUTER", "RIGHT OUTER", "FULL OUTER"] = setting(
        inject="JOIN_TYPE"
    )
    left_step: Raw = setting("step1")
    right_step: Raw = setting("step2")
    left_keys: list[Raw] = setting("keys_1/key", inject="KEY_FIELD1")
    right_keys: list[Raw] = setting("keys_2/key", inject="KEY_FIELD2")


@step("MergeJoin", effect="pure")
async def merge_join(settings: MergeJoin, step: Step) -> None:
    """Merge join: joins two inputs that are sorted by their keys."""
    inputs = step.input_from(settings.left_step), step.input_from(settings.right_step)
    left_layout, right_layout = await inputs[0].layout(), await inputs[1].layout()
    left_at = [left_layout.position(name) for name in settings.left_keys if left_layout]
    right_at = [right_layout.position(name) for name in settings.right_keys if right_layout]
    left_types = [left_layout[at].type for at in left_at]
    right_types = [right_layout[at].type for at in right_at]
    if left_layout and right_layout and left_types != right_types:
        raise GooseneckError(f"the keys differ in type: {left_types} and {right_types}")
    step.declare(layout := left_layout.plus(right_layout))

    keep_left = settings.join_type in ("LEFT OUTER", "FULL OUTER")
    keep_right = settings.join_type in ("RIGHT OUTER", "FULL OUTER")
    no_left = [(None,) * len(left_layout)] if keep_right else []
    no_right = [(None,) * len(right_layout)] if keep_left else []
    lefts, rights = Groups(inputs[0], sort_key(left_at)), Groups(inputs[1], sort_key(right_at))
    left, right = await lefts.next(), await rights.next()
    joined: list[Row] = []
    while left or right:
        take_left = left if left and (not right or left[0] <= right[0]) else None
        take_right = right if right and (not left or right[0] <= left[0]) else None
        for left_row in take_left[1] if take_left else no_left:
            joined += [left_row + row for row in (take_right[1] if take_right else no_right)]
            if len(joined) >= BATCH_ROWS:
                await step.emit(Batch(layout, joined))
                joined = []
        left = await lefts.next() if take_left else left
        right = await rights.next() if take_right else right
    await step.emit(Batch(layout, joined))

from hypothesis import given
from hypothesis import strategies as st

from gooseneck import Engine, Options, Origin, Scope, Space
from gooseneck.scope import reach
from gooseneck.variables import HISTORY_LIMIT

ENGINE = Engine(Options())
depths = st.tuples(st.integers(0, 4), st.integers(1, 3))


def chain(jobs, transformations):
    """Spaces from a step up to the root."""
    spaces = []
    for kind in ["job"] * jobs + ["transformation"] * transformations + ["step"]:
        spaces.append(Space(kind, kind, ENGINE, spaces[-1] if spaces else None))
    return spaces[::-1]


@given(depths, st.sampled_from(Scope))
def test_a_write_never_reaches_a_space_outside_its_scope(depth, scope):
    jobs, transformations = depth
    spaces = chain(jobs, transformations)
    wanted = {Scope.LOCAL: 0, Scope.PARENT: 1, Scope.GRAND_PARENT: 2}.get(scope, jobs)

    reached, complete = reach(spaces[0], scope, ENGINE.globals)

    assert reached == spaces[: 1 + transformations + wanted] + [ENGINE.globals] * (scope == "jvm")
    assert complete == (wanted <= jobs)


@given(depths, st.sampled_from([Scope.PARENT, Scope.GRAND_PARENT]))
def test_a_script_counts_every_level(depth, scope):
    spaces = chain(*depth)
    reached, _ = reach(spaces[0], scope, ENGINE.globals, jobs_only=False)
    assert reached == spaces[: 3 if scope is Scope.PARENT else 4]


@given(depths, st.sampled_from([Scope.PARENT, Scope.GRAND_PARENT, Scope.ROOT]))
def test_a_script_never_leaves_an_unlinked_transformation(depth, scope):
    spaces = chain(*depth)
    spaces[1].linked = False
    assert reach(spaces[0], scope, ENGINE.globals, jobs_only=False).spaces == spaces[:2]


@given(st.lists(st.text("ab", max_size=2), min_size=1, max_size=20))
def test_a_value_remembers_what_it_replaced_up_to_a_limit(texts):
    space = Space("job", "job", ENGINE)
    for text in texts:
        space.set("A", text, Origin("node"))
    value = space.values["A"]
    assert [one.text for one in (value, *value.replaced)] == texts[::-1][: HISTORY_LIMIT + 1]


def test_a_child_has_copies():
    child, parent = chain(0, 1)
    parent.set("A", "old", Origin("node"))
    child.inherit(parent.values)
    parent.set("A", "new", Origin("node"))
    child.set("B", "own", Origin("node"))
    assert (child.text("A"), parent.text("B")) == ("old", None)

from gooseneck_plugins.testing.build import node

ROWS = [{"id": 1, "who": "a"}, {"id": 2, "who": "a"}, {"id": 3, "who": "b"}]


def test_a_mapping_streams_renamed_rows_through_its_child(kit):
    needs = node("MappingInput", fields=[{"name": "name"}])
    kit.save("child.ktr", needs, node("Sequence", field="n"), node("MappingOutput"))
    settings = {
        "filename": "child.ktr",
        "inputs": [{"rename_back": True, "renames": [{"source": "who", "target": "name"}]}],
        "outputs": [{"renames": [{"source": "n", "target": "number"}]}],
    }
    assert kit.step("Mapping", settings, ROWS).rows == [r | {"number": r["id"]} for r in ROWS]


def test_a_mapping_that_calls_itself_is_stopped(kit):
    kit.save("self.ktr", node("Mapping", filename="self.ktr"))
    assert "calls nest more than" in kit.run("self.ktr").error


def test_the_transformation_executor_runs_once_for_each_group(kit):
    kit.save("child.ktr", node("RowsFromResult"), node("Sequence", field="n"), node("RowsToResult"))
    settings = {"filename": "child.ktr", "group_field": "who", "rows_target": "output"}
    assert kit.step("TransExecutor", settings, ROWS).column("n") == [1, 2, 1]


def test_the_job_executor_reports_a_failure_and_goes_on(kit):
    script = 'parent_job.getVariable("ID") != "2"'
    kit.save("child.kjb", node("EVAL", script=script), parameters={"ID": ""})
    settings = {
        "filename": "child.kjb",
        "group_size": 1,
        "parameters": [{"name": "ID", "field": "id"}],
        "summary_target": "output",
        "result_field": "ok",
    }
    assert kit.step("JobExecutor", settings, ROWS).column("ok") == [True, False, True]


def test_a_mapping_runs_without_a_listed_field_that_it_never_uses(kit):
    kit.save("child.ktr", node("MappingInput", fields=[{"name": "spare"}]), node("MappingOutput"))
    settings = {"filename": "child.ktr", "inputs": [{}], "outputs": [{}]}
    assert kit.step("Mapping", settings, ROWS).rows == ROWS


def test_names_that_are_swapped_for_a_mapping_are_swapped_back(kit):
    kit.save("child.ktr", node("MappingInput"), node("MappingOutput"))
    swap = [{"source": "id", "target": "who"}, {"source": "who", "target": "id"}]
    ports = {"inputs": [{"rename_back": True, "renames": swap}], "outputs": [{}]}
    assert kit.step("Mapping", {"filename": "child.ktr", **ports}, ROWS).rows == ROWS

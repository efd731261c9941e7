"""The settings of the Transformation executor and the Job executor."""

from gooseneck_plugins.calls.settings import ChildSettings, ParameterMapping
from gooseneck_plugins.rows.specs import TypedField
from gooseneck_plugins.sdk import Raw, setting


class Executor(ChildSettings):
    group_size: int = setting(default=-1, doc="Rows for each run; 0 or none of the three is all.")
    group_field: str = setting(doc="Without a size, a run for each value of this field in turn.")
    group_time: int = setting(default=-1, doc="Without either, milliseconds to gather rows for.")
    parameters: list[ParameterMapping] = setting("parameters/variablemapping")
    pass_all: bool = setting("parameters/inherit_all_vars")

    summary_target: Raw = setting("execution_result_target_step", holds="outcome-target")
    time_field: Raw = setting("execution_time_field")
    result_field: Raw = setting("execution_result_field")
    errors_field: Raw = setting("execution_errors_field")
    read_field: Raw = setting("execution_lines_read_field")
    written_field: Raw = setting("execution_lines_written_field")
    input_field: Raw = setting("execution_lines_input_field")
    output_field: Raw = setting("execution_lines_output_field")
    rejected_field: Raw = setting("execution_lines_rejected_field")
    updated_field: Raw = setting("execution_lines_updated_field")
    deleted_field: Raw = setting("execution_lines_deleted_field")
    retrieved_field: Raw = setting("execution_files_retrieved_field")
    exit_status_field: Raw = setting("execution_exit_status_field")
    log_text_field: Raw = setting("execution_log_text_field")
    log_channel_field: Raw = setting("execution_log_channelid_field")

    rows_target: Raw = setting("result_rows_target_step")
    rows_fields: list[TypedField] = setting("result_rows_field")
    files_target: Raw = setting("result_files_target_step")
    file_name_field: Raw = setting("result_files_file_name_field")


class TransformationExecutor(Executor):
    input_target: Raw = setting("executors_output_step", doc="Gets the input rows, unchanged.")


class JobExecutor(Executor):
    child_name: str = setting("job_name")
    object_id: Raw = setting("job_object_id")

"""The runner of jobs."""

from gooseneck import Level, Result, Run
from gooseneck_plugins.loops.choice import warn_of_unmatched
from gooseneck_plugins.runners.job.walker import Walker
from gooseneck_plugins.settings.kinds import declare


@declare("runner", "job")
def run_job(run: Run) -> Result:
    """Runs a job's entries along its hops."""
    walker = _walker(run)
    if run.parent is not None:
        return walker.walk_job()
    run.log("Start of job execution", Level.MINIMAL)
    result = walker.walk_job()
    run.log("Job execution finished", Level.MINIMAL)
    warn_of_unmatched(run.engine)
    return result


def _walker(run: Run) -> Walker:
    if run.engine.options.extra.get("journal"):
        from gooseneck_plugins.runners.job.resuming import resuming_walker

        return resuming_walker(run) or Walker(run)
    return Walker(run)

// The state of the loop over a batch's rows, whose code `program.py` writes.
(kettle) => {
  const { decode, global, host, library, marked } = kettle;
  const { pack, unpack, variableOf, writer } = library("cells");
  const CONTINUE = 0,
    SKIP = 1,
    ABORT = -1,
    ERROR = -2;
  let heedsStatus, failures, dropped;

  const batch = {
    global,
    Object,
    variableOf,
    at: -1,
    read: 0,
    written: 0,
    rejected: 0,
    status: CONTINUE,
    isOver: false,

    start(given) {
      const plan = (batch.plan = decode(given));
      batch.writers = plan.results.map(({ name, at }) =>
        writer({ name, type: plan.output[at].type }),
      );
      reset();
    },

    open() {
      kettle.changes++;
      const { count, columns } = JSON.parse(global.__given);
      batch.count = batch.isOver ? 0 : count;
      batch.columns = columns.map(unpack);
      return batch;
    },

    // Whether the row goes on. Kettle heeds trans_Status only if the first row defines it.
    passes() {
      heedsStatus ??= "trans_Status" in global;
      const status = Math.trunc(global.trans_Status) || CONTINUE;
      if (status === CONTINUE) return true;
      if (!heedsStatus) {
        batch.warning ??=
          host("warn", "trans_Status is ignored, because the first row did not set it") ?? true;
        return true;
      }
      dropped.push(batch.at);
      if (status === ABORT || status === ERROR) batch.stop(status);
      return false;
    },

    stop(status) {
      batch.status = Math.min(batch.status, status);
      batch.isOver = true;
      batch.count = batch.at + 1;
    },

    fail(error) {
      const stack = error instanceof Error ? error.stack : marked();
      failures.push([batch.at, batch.made(), String(error), stack]);
      dropped.push(batch.at);
      batch.rejected++;
      if (!batch.plan.rejects) batch.stop(CONTINUE);
    },

    made: () => batch.outputs[0]?.length ?? Math.max(batch.at, 0) - dropped.length,

    close() {
      const { output, written } = batch.plan;
      const columns = written.map((at, index) => pack(output[at].type, batch.outputs[index]));
      const reply = { columns, dropped, failures, status: batch.status, count: batch.count };
      batch.read += batch.count;
      batch.written += batch.outputs[0]?.length ?? batch.count - dropped.length;
      kettle.changes++;
      reset();
      return JSON.stringify(reply);
    },

    constants: {
      CONTINUE_TRANSFORMATION: CONTINUE,
      SKIP_TRANSFORMATION: SKIP,
      ABORT_TRANSFORMATION: ABORT,
      ERROR_TRANSFORMATION: ERROR,
    },
  };

  function reset() {
    [failures, dropped, batch.at, batch.count] = [[], [], -1, 0];
    batch.outputs = batch.plan.written.map(() => []);
  }

  return batch;
};

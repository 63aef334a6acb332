// Preloaded into the command line. Writes to worker-results.txt how many task results came from worker threads.
const { writeFileSync } = require("node:fs");
const { isMainThread, Worker } = require("node:worker_threads");

if (isMainThread) {
  let resultCount = 0;
  const { emit, postMessage } = Worker.prototype;
  Worker.prototype.emit = function (event, ...args) {
    if (event === "message") resultCount++;
    return emit.call(this, event, ...args);
  };
  // The main thread takes tasks too. It waits until a worker has taken one, so that the count depends on no race.
  Worker.prototype.postMessage = function (job) {
    postMessage.call(this, job);
    const nextTaskIndex = Object.values(job).find((value) => value instanceof Int32Array);
    const deadline = Date.now() + 60_000;
    while (Atomics.load(nextTaskIndex, 0) === 0 && Date.now() < deadline) Atomics.wait(nextTaskIndex, 0, 0, 1);
  };
  process.on("exit", () => writeFileSync("worker-results.txt", String(resultCount)));
}

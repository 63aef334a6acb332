import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { createRpc } from "../protocol/rpc";
import type { WorkerListener } from "../protocol/worker";
import { Services, type WorkerOptions } from "./services";

const PROGRESS_INTERVAL_MS = 100;

const port = parentPort as MessagePort;
let lastProgress = { time: 0, activity: "" };

const services = new Services(workerData as WorkerOptions, (progress) => {
  const time = performance.now();
  if (time - lastProgress.time < PROGRESS_INTERVAL_MS && progress.activity === lastProgress.activity) return;
  lastProgress = { time, activity: progress.activity };
  void host.setProgress.asEvent(progress);
});
const host = createRpc<WorkerListener>(services, {
  post: (message) => port.postMessage(message),
  on: (listener) => void port.on("message", listener),
});

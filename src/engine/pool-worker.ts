import { type MessagePort, parentPort } from "node:worker_threads";
import { runPoolWorker } from "./pool";

runPoolWorker(parentPort as MessagePort);

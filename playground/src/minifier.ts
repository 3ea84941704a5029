// Hands jobs to the worker one at a time, and reports only on the latest.

import { refusal, SOURCE_LIMIT, type Job, type Reply } from "./protocol";

/** How long a job that nobody wants any more may hold up the next one. */
const PATIENCE_MS = 2000;

export class Minifier {
  private worker = this.start();
  private isBusy = false;
  /** Until its first reply the worker may still be downloading, which a restart would undo. */
  private hasReplied = false;
  private waiting: Job | null = null;
  private timer = 0;

  constructor(private readonly onReply: (reply: Reply) => void) {}

  submit(job: Job): void {
    if (this.isBusy && !this.waiting && this.hasReplied) {
      this.timer = window.setTimeout(() => {
        this.worker.terminate();
        this.worker = this.start();
        this.runWaiting();
      }, PATIENCE_MS);
    }
    this.waiting = job;
    if (!this.isBusy) this.runWaiting();
  }

  private start(): Worker {
    const worker = new Worker("worker.js");
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      this.hasReplied = true;
      if (!this.waiting) this.onReply(data);
      this.runWaiting();
    };
    worker.onerror = (): void => {
      this.onReply(refusal("The minifier could not be started. Reload the page to try again."));
    };
    return worker;
  }

  private runWaiting(): void {
    clearTimeout(this.timer);
    const job = this.waiting;
    this.waiting = null;
    this.isBusy = job !== null && job.source.length <= SOURCE_LIMIT;
    if (this.isBusy) {
      this.worker.postMessage(job);
    } else if (job) {
      const limit = SOURCE_LIMIT.toLocaleString("en");
      this.onReply(
        refusal(
          `This is too large for the page, which takes ${limit} characters. The command line takes more.`,
        ),
      );
    }
  }
}

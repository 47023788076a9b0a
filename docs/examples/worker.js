// A judge's client of `tetro worker`: a pool with one worker for each CPU, which replaces any worker
// that dies or is slow.
"use strict";

const { spawn } = require("node:child_process");
const { availableParallelism } = require("node:os");
const { createInterface } = require("node:readline");

// One process. Any number of requests may be under way, since replies come in their order.
class Worker {
  #child;
  #waiting = [];
  #failure = null;

  constructor(...options) {
    const stdio = ["pipe", "pipe", "inherit"];
    this.#child = spawn("tetro", ["worker", "-j1", ...options], { stdio });
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      this.#waiting.shift()?.resolve(line);
    });
    this.#child.on("error", (error) => this.kill(error));
    this.#child.stdin.on("error", (error) => this.kill(error));
    this.#child.on("close", (code, signal) => {
      this.kill(new Error(`tetro worker ended with ${signal ?? code}`));
    });
  }

  // Each part is a string or a Buffer. Bad data is a reply like any other, and the worker goes on.
  async ask(verb, ...parts) {
    if (this.#failure) throw this.#failure;
    // A size counts bytes, which a string's length does not.
    const sizes = parts.map((part) => Buffer.byteLength(part));
    const reply = new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
    this.#child.stdin.write([verb, ...sizes].join(" ") + "\n");
    for (const part of parts) this.#child.stdin.write(part);
    return JSON.parse(await reply);
  }

  // Every request under way, and every later one, fails with this error.
  kill(error) {
    this.#failure ??= error;
    this.#child.kill("SIGKILL");
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }

  // The worker answers what it has been sent, and then exits.
  close() {
    this.#child.stdin.end();
  }
}

// Each worker gets one request at a time, so the time limit does not count time spent in the queue.
class Pool {
  #options;
  #timeLimitMs;
  #idle;
  #queue = [];

  constructor(options = [], timeLimitMs = 10_000) {
    this.#options = options;
    this.#timeLimitMs = timeLimitMs;
    this.#idle = Array.from({ length: availableParallelism() }, () => new Worker(...options));
  }

  async ask(verb, ...parts) {
    let worker = this.#idle.pop() ?? (await new Promise((resolve) => this.#queue.push(resolve)));
    try {
      // A worker keeps nothing between requests, so a new one can take the same request.
      for (let attempt = 1; ; attempt++) {
        const timer = setTimeout(() => worker.kill(new Error("too slow")), this.#timeLimitMs);
        try {
          return await worker.ask(verb, ...parts);
        } catch (cause) {
          worker.kill(cause);
          worker = new Worker(...this.#options);
          if (attempt === 2) throw new Error("tetro worker failed twice on one request", { cause });
        } finally {
          clearTimeout(timer);
        }
      }
    } finally {
      if (this.#queue.length > 0) this.#queue.shift()(worker);
      else this.#idle.push(worker);
    }
  }

  // Call it once every request has been answered.
  close() {
    for (const worker of this.#idle) worker.close();
  }
}

async function main() {
  const [test, answer] = ["2 2\n1 2\n3 4\n", "10\n"];
  const outputs = ["10\n", "9\n", "€\n"];
  const pool = new Pool(["--sides", "2..500"]);
  try {
    // Once, when the test is uploaded. The jury's answer stands in for an output.
    const valid = await pool.ask("validate", test);
    const checked = await pool.ask("check", test, answer, answer);
    if (valid.status !== "ok" || checked.status !== "accepted") {
      throw new Error(`the test is bad: ${JSON.stringify([valid, checked])}`);
    }

    // For each submission. The contestant may see the message, but not the detail.
    const replies = await Promise.all(outputs.map((output) => pool.ask("compare", output, answer)));
    for (const reply of replies) console.log(`${reply.status}: ${reply.message}`);
  } finally {
    pool.close();
  }
}

module.exports = { Worker, Pool };
if (require.main === module) main();

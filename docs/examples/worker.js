// Holds one `tetro worker` open. Any number of requests may be under way, since replies come in
// their order.
"use strict";

const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");

class Worker {
  #child;
  #waiting = [];
  #failure = null;

  constructor(...options) {
    this.#child = spawn("tetro", ["worker", ...options], { stdio: ["pipe", "pipe", "inherit"] });
    createInterface({ input: this.#child.stdout }).on("line", (line) => {
      this.#waiting.shift()?.resolve(line);
    });
    this.#child.on("error", (error) => this.#fail(error));
    this.#child.stdin.on("error", (error) => this.#fail(error));
    this.#child.on("close", (code, signal) => {
      this.#fail(new Error(`tetro worker ended with ${signal ?? code}`));
    });
  }

  #fail(error) {
    this.#failure ??= error;
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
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

  // The worker answers what it has been sent, and then exits.
  close() {
    this.#child.stdin.end();
  }
}

async function main() {
  const test = "2 2\n1 2\n3 4\n";
  const worker = new Worker("--sides", "2..500");
  const [solved, ...others] = await Promise.all([
    worker.ask("solve", test),
    worker.ask("solve", "2 2\n1 €\n"),
    worker.ask("validate", test),
    worker.ask("check", test, "9\n"),
  ]);
  worker.close();
  console.log(solved.results[0].sum);
  for (const reply of others) console.log(reply.status);
}

module.exports = { Worker };
if (require.main === module) main();

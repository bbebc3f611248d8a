import { PassThrough, type Readable, type Writable } from 'node:stream';
import pLimit from 'p-limit';

type Start = (onStreams: (stdin: Writable, stdout: Readable) => void) => Promise<unknown>;

/** A `git cat-file --batch` that stays open: starting a process costs more than most of its answers. */
export class Batch {
  private readonly input = new PassThrough();
  private readonly output = new PassThrough({ highWaterMark: 2 ** 22 });
  private readonly chunks: AsyncIterator<Buffer> = this.output[Symbol.asyncIterator]();
  private readonly inTurn = pLimit(1);
  private readonly ended: Promise<unknown>;
  private pending: Buffer = Buffer.alloc(0);

  constructor(
    start: Start,
    private readonly withContent: boolean,
  ) {
    this.ended = start((stdin, stdout) => {
      this.input.pipe(stdin).on('error', () => {}); // its exit says why
      stdout.pipe(this.output, { end: false });
    })
      .catch((error: unknown) => error)
      .finally(() => this.output.end());
  }

  private async fill(length: number): Promise<void> {
    const parts = [this.pending];
    for (let have = this.pending.length; have < length; ) {
      const { done, value } = await this.chunks.next();
      if (done) {
        const failure = await this.ended;
        throw failure instanceof Error ? failure : new Error('git cut its output short');
      }
      parts.push(value);
      have += value.length;
    }
    if (parts.length > 1) this.pending = Buffer.concat(parts);
  }

  private take(length: number): Buffer {
    const taken = this.pending.subarray(0, length);
    this.pending = this.pending.subarray(length + 1);
    return taken;
  }

  /** For each name, its object's size and perhaps its content; nothing for one that is not here. */
  ask(names: string[]): Promise<({ size: number; content?: Buffer } | undefined)[]> {
    return this.inTurn(async () => {
      this.input.write(names.map((name) => `${name}\n`).join(''));
      const answers = [];
      for (const _ of names) {
        while (!this.pending.includes(10)) await this.fill(this.pending.length + 1);
        const size = Number(/^\w+ \w+ (\d+)$/.exec(this.take(this.pending.indexOf(10)).toString())?.[1]);
        if (this.withContent && size >= this.pending.length) await this.fill(size + 1);
        answers.push(
          Number.isNaN(size) ? undefined : { size, content: this.withContent ? this.take(size) : undefined },
        );
      }
      return answers;
    });
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.input.end());
    await this.ended;
  }
}

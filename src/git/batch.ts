import { PassThrough, type Readable, type Writable } from 'node:stream';
import pLimit from 'p-limit';

type Start = (onStreams: (stdin: Writable, stdout: Readable) => void) => Promise<unknown>;

/** An object that is there. One that is larger than was asked for has no content. */
export interface Found {
  content?: Buffer;
}

/** A `git cat-file --batch` that stays open: starting a process costs more than most of its answers. */
export class Batch {
  private readonly input = new PassThrough();
  private readonly output = new PassThrough({ highWaterMark: 2 ** 22 });
  private readonly chunks: AsyncIterator<Buffer> = this.output[Symbol.asyncIterator]();
  private readonly inTurn = pLimit(1);
  private readonly ended: Promise<unknown>;
  private pending: Buffer = Buffer.alloc(0);

  constructor(start: Start) {
    this.ended = start((stdin, stdout) => {
      this.input.pipe(stdin).on('error', () => {}); // its exit says why
      stdout.pipe(this.output, { end: false });
    })
      .catch((error: unknown) => error)
      .finally(() => this.output.end());
  }

  private async nextChunk(): Promise<Buffer> {
    const { done, value } = await this.chunks.next();
    if (!done) return value;
    const failure = await this.ended;
    throw failure instanceof Error ? failure : new Error('git cut its output short');
  }

  /** Passes over so many bytes and the line end after them, and gives them if they are to be kept. */
  private async take(length: number, keep: boolean): Promise<Buffer | undefined> {
    const parts: Buffer[] = [];
    let left = length;
    for (; left >= this.pending.length; this.pending = await this.nextChunk()) {
      if (keep) parts.push(this.pending);
      left -= this.pending.length;
    }
    const last = this.pending.subarray(0, left);
    this.pending = this.pending.subarray(left + 1);
    if (!keep) return undefined;
    return parts.length ? Buffer.concat([...parts, last]) : last;
  }

  /** Nothing for a name whose object is not here. */
  ask(names: string[], mostBytes: number): Promise<(Found | undefined)[]> {
    return this.inTurn(async () => {
      this.input.write(names.map((name) => `${name}\n`).join(''));
      const answers = [];
      for (const _ of names) {
        while (!this.pending.includes(10)) this.pending = Buffer.concat([this.pending, await this.nextChunk()]);
        const size = Number(/^\w+ \w+ (\d+)$/.exec(String(await this.take(this.pending.indexOf(10), true)))?.[1]);
        answers.push(Number.isNaN(size) ? undefined : { content: await this.take(size, size <= mostBytes) });
      }
      return answers;
    });
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.input.end());
    await this.ended;
  }
}

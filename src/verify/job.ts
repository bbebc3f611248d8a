// The working state of one repository's comparisons, which each stage fills in further.
import type { Document } from '../compare/document.ts';
import type { Judgement } from '../compare/judge.ts';
import type { Place } from '../compare/locate.ts';
import type { Nearby } from '../compare/nearby.ts';
import type { Target } from '../compare/targets.ts';
import { messageOf } from '../errors.ts';
import type { BareRepository, Entry } from '../git/bare.ts';
import type { Part } from '../notes/path.ts';
import type { Blobs } from '../upstream/blobs.ts';
import type { Graph } from '../upstream/graph.ts';
import type { Memo } from '../upstream/memo.ts';
import { Revisions } from '../upstream/revisions.ts';
import { type Change, readChanges } from '../upstream/trees.ts';
import { type Finding, uncompared, type Verdict } from './report.ts';
import { Texts } from './texts.ts';
import { inTurn, pause } from './turns.ts';

export interface Job {
  path: string;
  pin: string;
  tip: string;
  frozen: boolean;
  quotes: string[];
  items: (Item | EntryItem)[];
  commits?: Finding['commits'];
  /** Set once nothing more is to be done. */
  finding?: Finding;
}

/** A target that is compared by its text. */
export interface Item {
  job: Job;
  target: Target;
  /** The id of its file at the pin. */
  id: string;
  /** What its file is now, or became. */
  home?: Document;
  guess?: Place;
  judgement?: Judgement;
  nearby?: Nearby[];
}

/** A folder, a submodule, or a file whose id alone settles it. */
export interface EntryItem {
  job: Job;
  part: Part;
  before: Entry;
  after?: Entry;
  result?: { verdict: Verdict; file?: string; diff?: string; id?: string };
}

export function isTextItem(item: Item | EntryItem): item is Item {
  return 'target' in item;
}

/** A repository whose pins and tips are in its store. */
export class Workspace extends Texts {
  readonly revisions: Revisions;
  private readonly changes = new Map<string, Change[]>();

  constructor(
    readonly store: BareRepository,
    blobs: Blobs,
    readonly graph: Graph,
    readonly memo: Memo,
    private readonly signal?: AbortSignal,
  ) {
    super(blobs, (question, answer) => memo.get(question) ?? memo.set(question, answer()));
    this.revisions = new Revisions(store, graph);
  }

  /** A function from a job among these to what differs between its pin and its tip. */
  async changesFor(jobs: Job[]): Promise<(job: Job) => Change[]> {
    const keyOf = ({ pin, tip }: Job) => `${pin} ${tip}`;
    const wanted = [...new Map(jobs.map((job) => [keyOf(job), job])).values()].filter(
      (job) => !this.changes.has(keyOf(job)),
    );
    const lists = await readChanges(
      this.store,
      wanted.map(({ pin, tip }) => [pin, tip]),
    );
    for (const [i, job] of wanted.entries()) this.changes.set(keyOf(job), lists[i] ?? []);
    return (job) => this.changes.get(keyOf(job)) ?? [];
  }

  /** Does pure work for each, in a turn of its own. */
  each<T extends { job: Job }>(items: T[], work: (item: T) => void): Promise<void> {
    return inTurn(() => this.eachInThisTurn(items, work));
  }

  /** A failure, as of a parser, leaves that one job unreachable. */
  async eachInThisTurn<T extends { job: Job }>(items: T[], work: (item: T) => void): Promise<void> {
    for (const item of items) {
      this.signal?.throwIfAborted();
      try {
        if (!item.job.finding) work(item);
      } catch (error) {
        item.job.finding = uncompared('unreachable', `it could not be compared: ${messageOf(error)}`);
      }
      await pause();
    }
  }
}

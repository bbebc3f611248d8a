// What the planner is given, and what it decides.
import type { Note } from '../notes/note.ts';
import type { Settings } from '../settings/schema.ts';
import type { NoteReport } from '../verify/report.ts';

export const BRANCH_PREFIX = 'reverify/';
export const VERIFIED_BRANCH = 'reverify/verified';
/** GitHub refuses a longer body. */
export const MOST_BODY = 65_536;

/** A pull request from one of our branches, or an issue with our label. */
export interface Item {
  number: number;
  title: string;
  body: string;
  author: string;
  /** Neither is set for an issue. */
  branch?: string;
  head?: string;
  /** The day that it was closed, if it is. */
  closedOn?: string;
  merged?: boolean;
}

export interface Comment {
  id: number;
  body: string;
}

export interface Branch {
  head: string;
  /** Its one commit is the bot's own, as the bot made it. */
  sealed: boolean;
  /** Its last commit is a re-pin that a tick asked for. */
  accepted: boolean;
  /** Of a sealed branch: each note that it edits, and the id of the blob that it started from. */
  edits: Map<string, { from: string; bytes: Buffer }>;
  /** Of a branch that a person pushed to: its pull request's note as it is there. */
  note?: Note;
}

export interface ForgeState {
  open: Item[];
  dashboard?: Item;
  branches: Map<string, Branch>;
  /** What was closed lately, and our comments on what is open. Read only on a night that has something to write. */
  history?: { closed: Item[]; comments: Map<number, Comment> };
}

/** A note on the base branch. It has no report if this run is for other notes. */
export interface Subject {
  note: Note;
  report?: NoteReport;
}

export interface Night {
  subjects: Subject[];
  /** The run is for the notes that have a report, which were named. */
  named: boolean;
  settings: Settings;
  today: string;
}

export interface Push {
  type: 'push';
  branch: string;
  /** Where the branch is now; the push fails if it has moved. */
  lease?: string;
  /** Without a commit, the branch is deleted. */
  commit?: { message: string; files: Map<string, Buffer>; onTop: boolean; accepted: boolean };
}

interface Text {
  title: string;
  body: string;
}

export type Action =
  | Push
  | ({ type: 'close'; item: Item; why: string } & Text)
  /** Without a branch, an issue. `key` stands for its number in the dashboard. */
  | ({ type: 'open'; branch?: string; key: string } & Text)
  | ({ type: 'rewrite'; item: Item } & Text)
  | { type: 'comment'; item: Item; replaces?: number; body: string }
  | ({ type: 'dashboard'; item?: Item; reopen: boolean } & Text);

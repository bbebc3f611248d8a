// A note that went stale stays so for weeks, and most of what was worked out for it is the same each night.
import type { Excerpt } from './document.ts';

/** Gives the answer that an earlier run had to a question, or else works it out. The answer must survive JSON. */
export type Recall = <T>(question: string, answer: () => T) => T;

/** Where a document comes from: the id of its content, and the earlier runs' answers. */
export interface Origin {
  id: string;
  recall: Recall;
}

/** An answer that depends on these excerpts and their files alone. */
export function recalled<T>(question: string, about: Excerpt[], answer: () => T): T {
  const origins = about.map(({ document }) => document.origin);
  if (!origins[0] || origins.includes(undefined)) return answer();
  const subjects = about.map(({ document, span }, i) => `${origins[i]?.id} ${span} ${document.file}`);
  return origins[0].recall([question, ...subjects].join('\0'), answer);
}

/** For an answer that is kept: whoever asks has the document. */
export function withoutDocument<T extends Excerpt>({ document: _, ...rest }: T): Omit<T, 'document'> {
  return rest;
}

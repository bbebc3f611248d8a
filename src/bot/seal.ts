// A commit proves itself the bot's: any amending, rebasing or squashing breaks its seal.
import { digest } from '../digest.ts';

const ACCEPTED = 'Reverify-Accepted: yes';
const SEAL = /Reverify-Seal: \w+\n$/;

/** Each changed file with the id of its new content. */
type Contents = [file: string, id: string][];

function sealOf(parent: string, message: string, contents: Contents): string {
  return `Reverify-Seal: ${digest([parent, message, contents.map((entry) => entry.join(' ')).sort()])}\n`;
}

/** A commit on top of a person's is not sealed, so their branch stays theirs. */
export function commitMessage(
  { message, accepted, onTop }: { message: string; accepted: boolean; onTop: boolean },
  parent: string,
  contents: Contents,
): string {
  const text = `${message}\n\n${accepted ? `${ACCEPTED}\n` : ''}`;
  return onTop ? text : text + sealOf(parent, text, contents);
}

export function readCommit(commit: string): {
  parent?: string;
  accepted: boolean;
  seals: (contents: Contents) => boolean;
} {
  const split = commit.indexOf('\n\n');
  const [parent, ...others] = Array.from(commit.slice(0, split).matchAll(/^parent (\w+)$/gm), ([, id]) => id);
  const message = commit.slice(split + 2);
  const text = message.replace(SEAL, '');
  return {
    parent: others.length || text === message ? undefined : parent,
    accepted: message.split('\n').includes(ACCEPTED),
    seals: (contents) => message === text + sealOf(parent ?? '', text, contents),
  };
}

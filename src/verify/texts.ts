import { remember } from '../collections.ts';
import { Document } from '../compare/document.ts';
import type { Recall } from '../compare/recall.ts';
import type { Blobs } from '../upstream/blobs.ts';

/** Files as text. Each is decoded once, so that what was worked out about it is kept. */
export class Texts {
  constructor(
    readonly blobs: Blobs,
    private readonly recall: Recall,
    private readonly documents = new Map<string, Document | undefined>(),
  ) {}

  /** Nothing for a file that is over the limit. Its blob must be loaded. */
  document(file: string, id: string): Document | undefined {
    return remember(this.documents, `${id} ${file}`, () => {
      const bytes = this.blobs.get(id);
      return bytes && Document.decode(file, bytes, { id, recall: this.recall });
    });
  }

  /** For files that are needed only for a while: what is read through it is let go with it. */
  apart(): Texts {
    return new Texts(this.blobs.copy(), this.recall, new Map(this.documents));
  }
}

import { Document } from '../compare/document.ts';
import type { Recall } from '../compare/recall.ts';
import type { Blobs } from '../upstream/blobs.ts';

/** Files as text. One that is still in use is not decoded again; most that were only searched are let go. */
export class Texts {
  constructor(
    readonly blobs: Blobs,
    private readonly recall: Recall,
    private readonly documents = new Map<string, WeakRef<Document>>(),
  ) {}

  /** Nothing for a file that is over the limit. Its blob must be loaded. */
  document(file: string, id: string): Document | undefined {
    const key = `${id} ${file}`;
    const known = this.documents.get(key)?.deref();
    if (known) return known;
    const bytes = this.blobs.get(id);
    const document = bytes && Document.decode(file, bytes, { id, recall: this.recall });
    if (document) this.documents.set(key, new WeakRef(document));
    return document;
  }

  /** For files that are needed only for a while: what is read through it is let go with it. */
  apart(): Texts {
    return new Texts(this.blobs.copy(), this.recall, this.documents);
  }
}

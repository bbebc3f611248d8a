import { ranked, unique } from '../collections.ts';
import type { BareRepository } from '../git/bare.ts';
import type { Graph } from './graph.ts';
import { type Revision, readRevisions } from './trees.ts';

/** Files or folders, and the two commits between which their changes are wanted. */
export interface Course {
  pin: string;
  tip: string;
  files: string[];
}

const keyOf = ({ pin, tip }: Course, file: string) => `${pin} ${tip} ${file}`;

/** Which commits changed which files. Each `load` is one process at most, for what has not been read yet. */
export class Revisions {
  private readonly bySha = new Map<string, Revision>();
  private readonly byFile = new Map<string, Revision[]>();

  constructor(
    private readonly store: BareRepository,
    private readonly graph: Graph,
  ) {}

  async load(courses: Course[]): Promise<void> {
    const unread = courses.filter((course) => course.files.some((file) => !this.byFile.has(keyOf(course, file))));
    const commits = new Set<string>();
    for (const { pin, tip } of new Map(unread.map((course) => [keyOf(course, ''), course])).values())
      for (const sha of this.graph.between(pin, tip)) commits.add(sha);
    const read = await readRevisions(this.store, [...commits], unique(unread.flatMap(({ files }) => files)));
    const changes = read.flatMap(({ files, ...commit }) => {
      const revision = this.bySha.getOrInsertComputed(commit.sha, () => ({ ...commit, files }));
      for (const [file, blobs] of files) revision.files.set(file, blobs);
      return [...files.keys()].map((file) => ({ file, revision }));
    });
    const changesOf = Map.groupBy(changes, ({ file }) => file);
    for (const course of unread) {
      const range = this.graph.between(course.pin, course.tip);
      for (const file of course.files) {
        this.byFile.getOrInsertComputed(keyOf(course, file), () =>
          (changesOf.get(file) ?? changes.filter((change) => !file || change.file.startsWith(`${file}/`)))
            .map(({ revision }) => revision)
            .filter(({ sha }) => range.has(sha)),
        );
      }
    }
  }

  /** The revisions of a course that was loaded, newest first. */
  of(course: Course): Revision[] {
    return this.newestFirst(course.files.flatMap((file) => this.byFile.get(keyOf(course, file)) ?? []));
  }

  newestFirst(revisions: Revision[]): Revision[] {
    return ranked(unique(revisions), ({ sha }) => -(this.graph.commits.get(sha)?.position ?? 0));
  }
}

import { type MarkerOf, readMarker } from './marker.ts';
import type { Action, ForgeState, Item } from './model.ts';

/** The one comment on each pull request that the bot may not rewrite. */
export class Comments {
  /** What each comment will be about once the plan is carried out. */
  readonly told: MarkerOf<'dashboard'>['told'] = {};

  constructor(private readonly state: ForgeState) {
    const remembered = readMarker(state.dashboard?.body, 'dashboard')?.told ?? {};
    for (const { number } of state.open) {
      const code = state.history
        ? readMarker(state.history.comments.get(number)?.body, 'comment')?.code
        : remembered[number];
      if (code) this.told[number] = code;
    }
  }

  /** Writes the comment, or brings it up to date if it is about other code. */
  say(item: Item, code: string[], body: () => string): Action[] {
    if (String(this.told[item.number]) === String(code)) return [];
    this.told[item.number] = code;
    return [{ type: 'comment', item, replaces: this.state.history?.comments.get(item.number)?.id, body: body() }];
  }
}

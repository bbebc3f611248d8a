import { counted, oneLine, printable } from '../markdown.ts';
import { withNumbers } from './bodies/dashboard.ts';
import type { Action } from './model.ts';

export function describeAction(action: Action, number?: number): string {
  switch (action.type) {
    case 'push':
      return action.commit
        ? `push ${action.branch} (${counted(action.commit.files.size, 'note')})`
        : `delete ${action.branch}`;
    case 'open':
      return `open ${action.branch ? 'pull request' : 'issue'}${number ? ` #${number}` : ''}${action.branch ? ` from ${action.branch}` : ''}: ${oneLine(action.title)}`;
    case 'rewrite':
      return `rewrite #${action.item.number}: ${oneLine(action.title)}`;
    case 'close':
      return `close #${action.item.number}: ${action.why}`;
    case 'comment':
      return `comment on #${action.item.number}: the cited code changed again`;
    case 'dashboard':
      return `${action.reopen ? 'reopen' : action.item ? 'rewrite' : 'open'} the dashboard`;
  }
}

/** Each action, with the text that it would write. */
export function renderPlan(actions: Action[]): string {
  const described = actions.map((action) => {
    const body = 'body' in action && action.type !== 'close' ? withNumbers(action.body, () => '#new') : '';
    const visible = printable(body)
      .replace(/^<!-- .* -->$\n*| <!-- [\w:]+ -->$/gm, '')
      .trim();
    return `Would ${describeAction(action)}\n${visible && `\n${visible.replace(/^/gm, '    | ').replace(/ +$/gm, '')}\n\n`}`;
  });
  return described.join('') || 'Nothing to write.\n';
}

// CloudFormation refuses to change or delete an export while another stack imports it.
import { listOf } from '../core/input';
import { EXPORT, type Resource } from '../resources/resource';
import type { Outcome } from './consequence';
import type { Edit } from './deploy';

export function* exportsInUse(edit: Edit): Iterable<Outcome> {
  for (const change of edit.changes) {
    const { before, after, action } = change;
    if (before?.type !== EXPORT || action === 'forget') continue;
    const importers = importersOf(before);
    if (importers.length === 0) {
      yield {
        id: 'export-removed',
        about: before,
        reason: 'a stack that is not in these files may import it',
        causes: [change],
      };
      continue;
    }
    const [owner] = before.stack.split('/');
    const stillImported = after !== undefined && importersOf(after).some((stack) => importers.includes(stack));
    const first = `deploy ${listOf(importers)} alone, as cdk deploy --exclusively does`;
    yield {
      id: 'export-removed',
      severity: 'error',
      subject: before,
      effect: `is an export of ${owner} that ${after ? 'changes' : 'goes'}, which CloudFormation refuses while it is imported by`,
      object: listOf(importers),
      causes: [change],
      topic: `${owner} ${importers}`,
      fix: stillImported
        ? `First stop importing it, and ${first}. Then deploy ${owner}, and then import it again`
        : `First ${first}, with nothing that imports it. Then deploy ${owner}. Or keep the export for one more deploy, as stack.exportValue does`,
    };
  }
}

function importersOf({ props }: Resource): string[] {
  return props.all('imported_by').map((stack) => stack.text()!);
}

// docs/findings.md has a row for each id in the source, and no other.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { RULES } from '../../lib/checks/rules';

const ROOT = join(__dirname, '../..');
/** Each function that makes a finding, and which of its arguments is the id. */
const MAKERS = { refuse: 0, warning: 0, failure: 0, lossOf: 0, fail: 1 };

function idsIn(file) {
  const text = readFileSync(file, 'utf8');
  const valueOf = (node) =>
    node && ts.isIdentifier(node) ? new RegExp(`const ${node.text} = '(.*)'`).exec(text)?.[1] : node?.text;
  const ids: string[] = [];
  const visit = (node) => {
    const maker = ts.isCallExpression(node) ? node.expression.getText().split('.').at(-1)! : '';
    if (Object.hasOwn(MAKERS, maker)) ids.push(valueOf(node.arguments[MAKERS[maker]]));
    // A row of the change rules names the finding that the loss of its resource gives.
    if (ts.isPropertyAssignment(node) && node.name.getText() === 'id' && /change-rules|selections/.test(file))
      ids.push(valueOf(node.initializer));
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true));
  return ids.filter((id) => /^[a-z0-9-]+$/.test(id ?? ''));
}

test('the page of findings is complete, and each row has a cause and a fix', () => {
  const files = readdirSync(join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.ts'),
  );
  const ids = new Set([
    ...files.flatMap((name) => idsIn(join(ROOT, 'lib', name))),
    ...RULES.map(({ id }) => id),
    'internal',
  ]);
  const page = readFileSync(join(ROOT, 'docs/findings.md'), 'utf8');
  const rows = [...page.matchAll(/^\| `([\w-]+)` \| (?:error|stop|warning|either) \| [^|]{10,} \| [^|]{5,} \|$/gm)];
  expect(rows.map(([, id]) => id).sort()).toEqual([...ids].sort());
});

// `npm run api` writes the API report and the reference. With --check, it fails if either is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { type Api, type Export, extractApi, type Member } from './extract';

const declaration = ({ name, signature }: Member): string =>
  `${name}${signature.startsWith('(') ? '' : ': '}${signature}`;

/** One line for each promise, so that a line that goes or changes is a break. */
function report(api: Api): string {
  const lines = Object.entries(api).flatMap(([entryPoint, exports]) => [
    `# ${entryPoint}`,
    ...exports.flatMap(({ kind, name, head, members }) => [
      `${kind} ${name}${head}`,
      ...members.map((member) => `  ${declaration(member)}`).sort(),
    ]),
    '',
  ]);
  return lines.join('\n');
}

function reference(api: Api): string {
  const cell = (text = ''): string => text.replaceAll('|', '\\|');
  const section = ({ kind, name, head, doc, members }: Export): string[] => {
    const defaults = members.some(({ fallback }) => fallback);
    const row = (...cells: string[]): string => `| ${cells.slice(0, defaults ? 3 : 2).join(' | ')} |`;
    const table = [
      row('Member', 'Description', 'Default'),
      row('---', '---', '---'),
      ...members.map((member) => row(`\`${cell(declaration(member))}\``, cell(member.doc), cell(member.fallback))),
    ];
    return [`### ${name}`, `\`${kind} ${name}${head}\``, doc, members.length > 0 ? table.join('\n') : ''].filter(
      Boolean,
    );
  };
  const parts = Object.entries(api).flatMap(([entryPoint, exports]) => [
    `## ${entryPoint}`,
    ...exports.flatMap(section),
  ]);
  return `${['# API reference', '`npm run api` generates this page from the source.', ...parts].join('\n\n')}\n`;
}

const api = extractApi();
for (const [file, text] of Object.entries({ 'api-report.txt': report(api), 'docs/api.md': reference(api) })) {
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (readFileSync(file, 'utf8') !== text) {
    console.error(
      `${file} is out of date. Run \`npm run api\`, and read the diff: a line that goes from the report is a break.`,
    );
    process.exitCode = 1;
  }
}

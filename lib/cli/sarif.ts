// Findings as SARIF 2.1.0, which code scanning services show beside the source.
import { isAbsolute, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type JSONPath, visit } from 'jsonc-parser';
import type { CheckFinding } from '../checks/check';
import { ENTRIES, type FindingId } from '../core/catalogue';
import { memoized } from '../core/collections';
import { parseIfJson } from '../core/json';
import { fieldsOf, type Source } from '../core/source';
import { parseYaml } from '../core/yaml';
import { version } from './command';

/** `sources` has each file that was read, by name. `ids` are those that a finding can have. */
export function toSarif(
  findings: readonly CheckFinding[],
  sources: ReadonlyMap<string, Source>,
  ids: readonly FindingId[],
): object {
  const finders = memoized<string, LineFinder>();
  const lineOf = ({ file, resource }: CheckFinding): number =>
    finders(file, () => lineFinder(sources.get(file)!))(resource) ?? 1;
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'cluster-network',
            version: version(),
            rules: ids.map(describeRule),
          },
        },
        results: findings.map((finding) => ({
          ruleId: finding.id,
          ruleIndex: ids.indexOf(finding.id as FindingId),
          level: finding.severity,
          message: { text: escape(finding.message) },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: uriOf(finding.file) },
                region: { startLine: finding.line ?? lineOf(finding) },
              },
              logicalLocations: [{ name: finding.resource, fullyQualifiedName: finding.construct, kind: 'resource' }],
            },
          ],
        })),
      },
    ],
  };
}

function describeRule(id: FindingId): object {
  // The catalogue is Markdown, whose links lead into our docs.
  const [, cause, fix] = ENTRIES[id].map((text) => `${text.replace(/\[(.*?)\]\(.*?\)/g, '$1')}.`);
  return {
    id,
    shortDescription: { text: cause.replaceAll('`', '').split(/(?<=\.) /)[0] },
    fullDescription: { text: cause.replaceAll('`', '') },
    help: { text: `${cause} ${fix}`.replaceAll('`', ''), markdown: `${cause}\n\n${fix}` },
  };
}

/** In a SARIF message, braces mark a placeholder, and square brackets can start a link. */
function escape(message: string): string {
  return message.replace(/[{}]/g, '$&$&').replace(/\[[^[\]]*\](?=\()/g, (text) => `\\${text.slice(0, -1)}\\]`);
}

/** Relative to the working directory, which in CI is the root of the repository. */
function uriOf(file: string): string {
  const path = relative('.', file);
  if (path.startsWith('..') || isAbsolute(path)) return pathToFileURL(file).href;
  return path.split(/[\\/]/).map(encodeURIComponent).join('/');
}

type LineFinder = (resource: string) => number | undefined;

function lineFinder(source: Source): LineFinder {
  if (parseIfJson(source) === undefined) {
    const documents = parseYaml(source);
    return (id) =>
      documents
        .find(({ value }) => Object.hasOwn(fieldsOf(fieldsOf(value).Resources), id))
        ?.get('Resources')
        .get(id).line;
  }
  const lines = new Map<unknown, number>();
  const note = (resource: unknown, line: number): void => void (lines.has(resource) || lines.set(resource, line + 1));
  visit(source.text, {
    onObjectProperty: (key, _offset, _length, line, _column, pathOf) => note(resourceAt([...pathOf(), key]), line),
    // The output of `terraform show -json` has each resource's address as a value.
    onLiteralValue: (value, _offset, _length, line, _column, pathOf) => {
      if (pathOf().at(-1) === 'address') note(value, line);
    },
  });
  return (resource) => lines.get(resource);
}

/** The resource that a template or a Terraform configuration defines at a path, if any. */
function resourceAt(path: JSONPath): string | undefined {
  const [section, ...names] = path.filter((key) => typeof key === 'string');
  const isResource = (section === 'Resources' && names.length === 1) || (section === 'resource' && names.length === 2);
  return isResource ? names.join('.') : undefined;
}

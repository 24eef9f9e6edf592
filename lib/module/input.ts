// Reads the input of `cluster-network terraform`: a network.yaml, or a kOps manifest.
import { basename, dirname, relative } from 'node:path';
import { definedOnly } from '../core/collections';
import { type Finding, placing } from '../core/findings';
import { checkChoice, quote } from '../core/input';
import { checkProps } from '../core/props';
import { fieldsOf, type Source, YAML_LIMIT } from '../core/source';
import { type Field, parseYaml } from '../core/yaml';
import type { Cloud } from '../layout/types';
import { readSource, STDIN } from '../synth/files';
import { DEFAULT_LOCK } from '../synth/lock-file';
import type { LockOptions } from '../synth/lock-options';
import type { Form } from '../synth/network';
import { DEFAULT_CACHE, type LookupOptions } from '../terraform/lookup';
import { beside, withBases } from './extends';
import type { Forms } from './file';
import type { CloudModule } from './sections';
import SHAPES from './shapes.json';
import { expression } from './tokens';

const VARIABLE = /^\$\{var\.([A-Za-z_][\w-]*)\}$/;
/** Terraform keeps these for the `module` block's own arguments. */
const RESERVED_NAMES = ['source', 'version', 'providers', 'count', 'for_each', 'lifecycle', 'depends_on', 'locals'];

/** What the command's flags set, whatever the file says. */
export type Overrides = LockOptions & Pick<LookupOptions, 'lookups'>;

interface NetworkFile {
  readonly form: Form;
  readonly props: Forms[keyof Forms];
}

export interface Input extends NetworkFile {
  /** The document, with those that it extends. Undefined if the input is a kOps manifest. */
  readonly document?: Field;
  readonly stack: string;
  /** The variables that it uses, each with the field that has it. */
  readonly variables: ReadonlyMap<string, string>;
  readonly warnings: readonly Finding[];
}

export function readInput(paths: readonly string[], overrides: Overrides): Input {
  const sources = paths.map((path) => readSource(path, YAML_LIMIT));
  const documents = sources.flatMap(parseYaml);
  const [variables, warnings]: [Map<string, string>, Finding[]] = [new Map(), []];
  const isManifest = documents.some(({ value }) => 'apiVersion' in fieldsOf(value));
  const document = isManifest ? undefined : withBases(sources[0].file, documents);
  const { form, props } = document ? readNetworkFile(document, variables, warnings) : readManifest(paths, sources);
  const all = {
    lockFile: beside(paths[0], DEFAULT_LOCK),
    contextFile: beside(paths[0], DEFAULT_CACHE),
    ...props,
    ...definedOnly(overrides),
  };

  // Two networks can share a lock, and their files tell them apart.
  const fromLock =
    all.lockFile && paths[0] !== STDIN ? relative(dirname(all.lockFile), paths[0]) : basename(sources[0].file);
  const stack =
    props.stack ??
    fromLock
      .replace(/\.\w+$/, '')
      .split(/[^\w-]+/)
      .filter(Boolean)
      .join('-');
  return { form, props: all, document, stack, variables, warnings };
}

/** The command loads only one cloud's code. */
export function loadCloud(cloud: Cloud): CloudModule {
  return cloud === 'aws' ? require('./aws') : require('./gce');
}

function readManifest(paths: readonly string[], sources: readonly Source[]): NetworkFile {
  const { readCluster }: typeof import('../kubernetes/kops/manifest') = require('../kubernetes/kops/manifest');
  const { cloud } = readCluster(sources);
  // Standard input can be read only once.
  const given = paths.includes(STDIN)
    ? { manifest: sources.map(({ text }) => text).join('\n---\n') }
    : { manifestFile: paths };
  return { form: 'kops', props: { cloud, ...given } } as NetworkFile;
}

function readNetworkFile(document: Field, variables: Map<string, string>, warnings: Finding[]): NetworkFile {
  const place = (finding: Finding): Finding =>
    finding.file ? finding : document.at(finding.path ?? []).place(finding);
  const stated = document.get('cloud');
  if (stated.value === undefined)
    stated.refuse('missing-value', 'is missing', 'give aws or gce, or name a file that has it in extends');
  const cloud = placing(place, () => checkChoice(['cloud'], stated.value, ['aws', 'gce'] as const));
  const has = (...keys: string[]): boolean => keys.some((key) => document.at([key]).value !== undefined);
  const isListed = cloud === 'aws' ? has('subnetIds') : has('network') && !has('cidr', 'pool');
  const form = has('manifestFile', 'manifest') ? 'kops' : isListed ? 'lookup' : 'new';

  if (form === 'kops' && has('adopted'))
    document
      .get(has('manifest') ? 'manifest' : 'manifestFile')
      .refuse(
        'invalid-value',
        'would make a new network, and this one is adopted',
        'to fill in the manifest, move this line under kubernetes: { kopsManifest: { ... } }',
      );

  const readText = (text: string, field: Field): string => {
    const key = String(field.keys[field.path.startsWith('kubernetes.kopsManifest.') ? 2 : 0]);
    if (key === 'manifest') return text;
    field.checkLength();
    if (['lockFile', 'contextFile', 'manifestFile'].includes(key)) return beside(field.file, text);
    const [, variable] = VARIABLE.exec(text) ?? [];
    if (!variable) {
      if (/(?<!\$)\$\{\w+\./.test(text)) warnings.push(staysText(text, field));
      // As in Terraform, `$${` stands for the text `${`.
      return text.replaceAll('$${', '${');
    }
    if (RESERVED_NAMES.includes(variable))
      field.refuse('invalid-value', `is ${quote(text)}, and Terraform keeps that name for itself`, 'choose another');
    if (!variables.has(variable)) variables.set(variable, field.path);
    return expression(`var.${variable}`);
  };
  const props = placing(place, () =>
    checkProps(SHAPES[`${cloud}-${form}`], document.value, loadCloud(cloud).rulesOfFile(form), {
      otherMeanings: (path) => otherMeanings(document.at(path)),
      readText: (text, path) => readText(text, document.at(path)),
    }),
  );
  return { form, props };
}

/** What else a scalar can mean: `"20"` is a number where one is wanted, and `no` is text where that is. */
function otherMeanings(field: Field): unknown[] {
  const { value } = field;
  if (typeof value !== 'string') return value === undefined || typeof value === 'object' ? [] : [field.spelling];
  if (/^[-+]?\d*\.?\d+$/.test(value)) return [Number(value)];
  return /^(true|false)$/i.test(value) ? [/^t/i.test(value)] : [];
}

function staysText(text: string, field: Field): Finding {
  return field.place({
    id: 'literal-expression',
    severity: 'warning',
    fault: `${quote(text)} stays text, since only \${var.NAME} as a whole value is evaluated`,
    fix: 'write that, and give the variable your expression in the root module. If it is meant as text, write $${ for ${',
  });
}

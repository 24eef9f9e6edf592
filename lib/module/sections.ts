// The parts of a file that become constructs.
import { type Finding, type Path, pathText, placing, worded } from '../core/findings';
import { checkText, type FormatName } from '../core/formats';
import { checkEach } from '../core/input';
import { checkRules, type PropRule, within } from '../core/props';
import type { Field } from '../core/yaml';
import type { Setting } from '../kubernetes/setting';
import type { Form } from '../synth/network';
import type { Scope } from '../synth/scope';
import { snakeCase } from '../terraform/framework';
import type { TreeNode } from './tree';
import type { ModuleWriter } from './writer';

/** What each cloud's file in this folder exports. */
export interface CloudModule {
  rulesOfFile(form: Form): readonly PropRule<never>[];
  addNetwork(sections: Sections, form: Form, file: never): void;
}

const WHERE_PROPS_GO = 'Props go in a network.yaml that names the manifest in manifestFile';

export class Sections {
  private readonly keysOfScope = new Map<Scope, Path>();

  /** `document` is undefined for a kOps manifest. */
  constructor(
    public readonly writer: ModuleWriter,
    private readonly document?: Field,
  ) {}

  /** Makes the scope of the section at `keys`, and runs `action` there. */
  public add<T>(keys: Path, path: string, action: (scope: TreeNode) => T): T {
    return this.at(keys, () => {
      const scope = this.writer.scopeAt(path);
      scope.isNetwork = keys.length === 0 || keys[0] === 'utilitySubnets';
      this.keysOfScope.set(scope, keys);
      return action(scope);
    });
  }

  /** The scope of the utility subnets that a network's own tier gives. */
  public utilityScopeIn(network: TreeNode): TreeNode {
    return Object.assign(this.writer.childOf(network, 'utility'), { isNetwork: true });
  }

  /** Runs `action`, whose faults have paths that start at `keys`. */
  public at<T>(keys: Path, action: () => T): T {
    return placing((finding) => this.place(finding, keys), action);
  }

  /** What the constructs have been annotated with, each at its line. */
  public findings(): Finding[] {
    return this.writer.findings.map(({ scope, finding }) => this.place(finding, this.keysOfScope.get(scope) ?? []));
  }

  /** Makes an output of each setting that is wanted, by calling the method of that name. */
  public addSettings(settings: object, wanted: Readonly<Record<string, boolean | object | undefined>>): void {
    for (const [name, options] of Object.entries(wanted).filter(([, each]) => each)) {
      const method: (options?: object) => Setting<object> = Reflect.get(settings, name);
      this.at(['kubernetes', name], () =>
        method.call(settings, typeof options === 'object' ? options : undefined).addOutput(snakeCase(name)),
      );
    }
  }

  private place(finding: Finding, keys: Path): Finding {
    const { document } = this;
    if (finding.file) return finding;
    if (!document) {
      const mayNameProps = finding.severity === 'warning' && finding.fix;
      return mayNameProps ? worded({ ...finding, fix: `${finding.fix}. ${WHERE_PROPS_GO}` }) : finding;
    }
    if (finding.path) return document.at([...keys, ...finding.path]).place(finding);
    const { file, line } = document.at(keys);
    return worded({ ...finding, file, line }, keys.length > 0 ? `${pathText(keys)}:` : undefined);
  }
}

/** Checks each entry of a mapping, and the name that it is under. */
export function checkEntries<Entry>(
  key: string,
  entries: Readonly<Record<string, Entry>> = {},
  nameFormat: FormatName,
  rules: readonly PropRule<Entry>[] = [],
): void {
  checkEach(Object.keys(entries), (name) =>
    within([key, name], () => {
      checkText([], name, nameFormat);
      checkRules(rules, entries[name]);
    }),
  );
}

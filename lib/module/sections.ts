// The parts of a file that become constructs, and the outputs that both clouds' modules have.
import { checkText } from '../core/input';
import type { Field } from '../core/yaml';
import type { Setting } from '../kubernetes/setting';
import type { Scope } from '../synth/scope';
import { snakeCase } from '../terraform/framework';
import { blaming } from './blame';
import type { TreeNode } from './tree';
import type { ModuleWriter } from './writer';

const PATH = {
  pattern: /^[A-Za-z][\w.-]*(\/[\w.-]+)*$/,
  rule: 'letters, digits and hyphens, with a letter first',
  example: 'api',
};

export class Sections {
  private readonly fields = new Map<Scope, Field | undefined>();

  /** `document` is undefined for a kOps manifest. */
  constructor(
    public readonly writer: ModuleWriter,
    private readonly document?: Field,
  ) {}

  /** Makes the scope of the section at `keys`, and runs `action` there. */
  public add<T>(keys: readonly string[], path: string, action: (scope: TreeNode) => T): T {
    const field = this.fieldAt(keys);
    return blaming(field, () => {
      const scope = this.writer.scopeAt(checkText('id', path, PATH));
      this.fields.set(scope, field);
      return action(scope);
    });
  }

  public fieldOf(scope: Scope): Field | undefined {
    return this.fields.get(scope) ?? this.document;
  }

  /** Makes an output of each setting that is wanted, by calling the method of that name. */
  public addSettings(settings: object, wanted: Readonly<Record<string, boolean | object | undefined>>): void {
    for (const [name, options] of Object.entries(wanted).filter(([, each]) => each)) {
      const method: (options?: object) => Setting<object> = Reflect.get(settings, name);
      blaming(this.fieldAt(['kubernetes', name]), () =>
        method.call(settings, typeof options === 'object' ? options : undefined).addOutput(snakeCase(name)),
      );
    }
  }

  private fieldAt(keys: readonly string[]): Field | undefined {
    return keys.reduce((field, key) => field?.get(key), this.document);
  }
}

/** The name of an output or a variable of the load balancer at `path`. */
export function nameFor(path: string, what: string): string {
  return `${path.replace(/\W/g, '_')}_${what}`;
}

/** An output for each member, under its name in snake case. */
export function outputsOf(members: object, nameOf = (name: string): string => name): Record<string, unknown> {
  return Object.fromEntries(Object.entries(members).map(([name, value]) => [nameOf(snakeCase(name)), value]));
}

import type { FindingId } from './catalogue';

/** The keys that lead to a value, as in `['routes', 1, 'destination']`. */
export type Path = readonly (string | number)[];

/** Something wrong or risky. */
export interface Finding {
  /** Stable across releases. A warning is waived by it. */
  readonly id: string;
  /** An error stops the synth or fails the command. A warning does not. */
  readonly severity: 'error' | 'warning';
  /** The value at fault, in the props or in `file`. Absent if no single value is. */
  readonly path?: Path;
  /** The file that has the fault, if it was read from one. */
  readonly file?: string;
  /** The line in that file. */
  readonly line?: number;
  /** What is wrong. With a `path`, it is the rest of a sentence that starts with the name of that value. */
  readonly fault: string;
  /** What to do about it, unless the fault says that already. */
  readonly fix?: string;
  /** The place, the fault and the fix, in one text. The wording may change between releases. */
  readonly message: string;
}

/** What is wrong and what to do, before it has an id and a place. */
export type Problem = readonly [fault: string, fix?: string];

/** Finding id → the reason it does not apply. */
export type Waivers = Readonly<Record<string, string>>;

/** Thrown for input that the cloud would refuse, or that would destroy something. */
export class NetworkError extends Error {
  /** Makes `instanceof` work for an error from another installed copy of this package. @internal */
  public static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === 'NetworkError' && 'id' in (value as Error);
  }

  /** Always `NetworkError`. */
  public override readonly name = 'NetworkError';

  // It is private because Node prints an uncaught error's fields, which would say everything twice.
  readonly #findings: readonly Finding[];

  /** Makes the error. Its message should quote the value, say why it is refused, and give a fix. */
  constructor(
    /** The kind of the first fault, such as `overlap`. It stays the same across releases, so programs can test for it. */
    public readonly id: string,
    message: string,
    findings: readonly Finding[] = [{ id, severity: 'error', fault: message, message }],
  ) {
    super(message);
    this.#findings = findings;
  }

  /** Each fault that was found. */
  public get findings(): readonly Finding[] {
    return this.#findings;
  }
}

/** A synth that has stopped for edits that nobody has accepted. Its message lists them by network. */
export class StoppedSynth extends NetworkError {
  /** Each command is a bundle with its own copy of this class, so it is known by a property. */
  public static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as StoppedSynth | undefined)?.isStop === true;
  }

  public get isStop(): boolean {
    return true;
  }
}

/** As in `routes[1].destination`. */
export function pathText(path: Path): string {
  return path.map((key, depth) => (typeof key === 'number' ? `[${key}]` : depth ? `.${key}` : key)).join('');
}

/** A fix that starts with a capital letter is a sentence of its own. */
export function sentence(fault: string, fix?: string): string {
  if (!fix) return fault;
  return fault + (fault.includes('\n') ? '\n' : /^[A-Z]/.test(fix) ? '. ' : '; ') + fix;
}

/** A message with its id. After a command, the id has a line of its own, so that the command can be pasted. */
export function tagged(message: string, id: string): string {
  return `${message}${/npx cluster-network [^\n]*--\w+( \S+)?$/.test(message) ? '\n' : ' '}[${id}]`;
}

/** Gives a finding its message. `subject` is what the user calls the value at fault, such as a flag. */
export function worded(finding: Omit<Finding, 'message'>, subject = finding.path && pathText(finding.path)): Finding {
  const { file, line, fault, fix } = finding;
  const place = file && `${[file, line].filter(Boolean).join(':')}:`;
  return { ...finding, message: [place, subject, sentence(fault, fix)].filter(Boolean).join(' ') };
}

export function warning(id: FindingId, fault: string, fix?: string): Finding {
  return worded({ id, severity: 'warning', fault, fix });
}

export function warningAt(path: Path, id: FindingId, fault: string, fix?: string): Finding {
  return worded({ id, severity: 'warning', path, fault, fix });
}

export function failure(id: FindingId, fault: string, fix?: string): Finding {
  return worded({ id, severity: 'error', fault, fix });
}

export function refuse(id: FindingId, fault: string, fix?: string): never {
  return refuseAll([failure(id, fault, fix)]);
}

export function refuseAt(path: Path, id: FindingId, fault: string, fix?: string): never {
  return refuseAll([worded({ id, severity: 'error', path, fault, fix })]);
}

export function refuseAll(findings: readonly Finding[]): never {
  const errors = findings
    .map((finding): Finding => ({ ...finding, severity: 'error' }))
    .sort((a, b) => (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : 0));
  throw new NetworkError(errors[0].id, errors.map(({ message }) => message).join('\n'), errors);
}

/** Runs `action`. If it is refused, `place` says where each fault is in what the user wrote. */
export function placing<T>(place: (finding: Finding) => Finding, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof NetworkError && !(error instanceof StoppedSynth)) refuseAll(error.findings.map(place));
    throw error;
  }
}

/** The result of `action`, or undefined if it is refused. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof NetworkError) return undefined;
    throw error;
  }
}

export function withoutWaived<T extends Finding>(findings: readonly T[], waivers: Waivers = {}): T[] {
  return findings.filter((finding) => !Object.hasOwn(waivers, finding.id));
}

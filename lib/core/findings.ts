/** Something wrong or risky. The message quotes the value, says why, and gives a fix. */
export interface Finding {
  /** Stable across releases. A warning is waived by it. */
  readonly id: string;
  /** An error stops the synth or fails the command. A warning does not. */
  readonly severity: 'error' | 'warning';
  /** What is wrong, and how to fix it. The wording may change between releases. */
  readonly message: string;
}

/** Finding id → the reason it does not apply. */
export type Waivers = Readonly<Record<string, string>>;

/** Thrown for input that the cloud would refuse, or that would destroy something. */
export class NetworkError extends Error {
  /** Makes `instanceof` work for an error from another installed copy of this package. */
  public static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === 'NetworkError' && 'id' in (value as Error);
  }

  /** Always `NetworkError`. */
  public override readonly name = 'NetworkError';

  /** Makes the error. Its message should quote the value, say why it is refused, and give a fix. */
  constructor(
    /** The kind of fault, such as `overlap`. It stays the same across releases, so programs can test for it. */
    public readonly id: string,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(id: string, message: string): never {
  throw new NetworkError(id, message);
}

/** A refusal for several causes at once. */
export function refuseAll(message: string, findings: readonly Finding[]): never {
  // Node prints an uncaught error's enumerable fields, which would say everything twice.
  throw Object.defineProperty(new NetworkError(findings[0].id, message), 'findings', { value: findings });
}

/** The causes of a refusal. */
export function findingsOf(error: NetworkError): readonly Finding[] {
  return Reflect.get(error, 'findings') ?? [failure(error.id, error.message)];
}

export function warning(id: string, message: string): Finding {
  return { id, severity: 'warning', message };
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

export function checkWaivers(waivers: Waivers = {}): Waivers {
  if (typeof waivers !== 'object' || waivers === null || Array.isArray(waivers)) {
    refuse(
      'invalid-waiver',
      `waivers ${JSON.stringify(waivers)} must map ids to reasons; use { 'an-id': 'the reason' }`,
    );
  }
  for (const [id, reason] of Object.entries(waivers)) {
    if (typeof reason !== 'string' || reason.trim() === '') {
      refuse('invalid-waiver', `the waiver of "${id}" has no reason; say why the finding does not apply`);
    }
  }
  return waivers;
}

export function withoutWaived<T extends Finding>(findings: readonly T[], waivers?: Waivers): T[] {
  const waived = checkWaivers(waivers);
  return findings.filter((finding) => !Object.hasOwn(waived, finding.id));
}

export function failure(id: string, message: string): Finding {
  return { id, severity: 'error', message };
}

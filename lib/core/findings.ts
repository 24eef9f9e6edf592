/** Something wrong or risky. The message quotes the value, says why, and gives a fix. */
export interface Finding {
  /** Stable across releases. A warning is waived by it. */
  readonly id: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
}

/** Finding id → the reason it does not apply. */
export type Waivers = Readonly<Record<string, string>>;

/** Thrown for input that the cloud would refuse, or that would destroy something. */
export class NetworkError extends Error {
  /** Each entry point has its own copy of this class. */
  public static override [Symbol.hasInstance](value: unknown): boolean {
    return (value as Error | undefined)?.name === 'NetworkError' && 'id' in (value as Error);
  }

  public override readonly name = 'NetworkError';

  constructor(
    public readonly id: string,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(id: string, message: string): never {
  throw new NetworkError(id, message);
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

export function withoutWaived<T extends Finding>(findings: readonly T[], waivers: Waivers = {}): T[] {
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
  return findings.filter((finding) => !Object.hasOwn(waivers, finding.id));
}

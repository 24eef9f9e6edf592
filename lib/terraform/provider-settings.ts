// What look-ups on both clouds share in reading a provider's settings, so that they run as the apply will.
import { homedir } from 'node:os';
import { refuse } from '../core/findings';
import { isToken } from '../core/input';

/** These settings of a provider, where they are set. One that only Terraform can work out is refused, and never skipped. */
export function knownSettings<Settings extends object>(
  provider: object | undefined,
  names: readonly (keyof Settings & string)[],
): Partial<Settings> {
  const hasToken = (value: unknown): boolean =>
    isToken(value) || (typeof value === 'object' && value !== null && Object.values(value).some(hasToken));
  const settings = names.map((name) => [name, Reflect.get(provider ?? {}, name)] as const);
  const unknown = settings.find(([, value]) => hasToken(value));
  if (unknown) cannotFollow(`${unknown[0]} is known only to Terraform`);
  return Object.fromEntries(settings.filter(([, value]) => (value ?? '') !== '')) as Partial<Settings>;
}

export function cannotFollow(why: string): never {
  return refuse(
    'no-credentials',
    `the provider's ${why}, so a look-up could run as someone else than the apply`,
    'Give that setting as a literal or through its environment variable, or synthesize once without it, and commit the cache',
  );
}

export function withHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, homedir);
}

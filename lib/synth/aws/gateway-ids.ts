// Each call of `Fn.importValue`, or read of a variable, makes a new token. AWS refuses two attachments to one gateway.
import { isToken } from '../../core/input';
import type { NetworkOptions } from '../../model/aws/options';
import type { Framework } from '../framework';
import type { Scope } from '../scope';

/** Before the app is complete, a reference to a resource may read the same as one to another stack's, so only these are compared. */
const COMPARABLE = /^(\{"Fn::ImportValue":|"\$\{(var|local|data|aws_\w+)\.)/;

/** The props, with one token for all those that stand for one gateway. */
export function withOneTokenForEachGateway<Props extends NetworkOptions>(
  framework: Framework,
  scope: Scope,
  props: Props,
): Props {
  const lists = (['egress', 'routes'] as const).filter((name) => props[name]);
  const gateways = Object.entries(props.transitGateways ?? {});
  const ids = [...lists.flatMap((name) => props[name]!.map((entry) => entry.id)), ...gateways.map(([id]) => id)];
  const tokens = new Set(ids.filter(isToken));
  if (tokens.size < 2) return props;
  const first = new Map<string, string>();
  const sameAs = (id: string): string => {
    const meaning = JSON.stringify(framework.resolve(scope, id));
    if (COMPARABLE.test(meaning) && !first.has(meaning)) first.set(meaning, id);
    return first.get(meaning) ?? id;
  };
  const merged = lists.map((name) => [
    name,
    props[name]!.map((entry) => (tokens.has(entry.id) ? { ...entry, id: sameAs(entry.id!) } : entry)),
  ]);
  const transitGateways = Object.fromEntries(
    gateways.map(([id, options]) => [tokens.has(id) ? sameAs(id) : id, options]),
  );
  return { ...props, ...Object.fromEntries(merged), transitGateways };
}

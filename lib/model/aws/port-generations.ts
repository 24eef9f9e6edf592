// Terraform's provider cannot take two things away in place, since it keeps their last values: the path and the matcher of a
// health check over HTTP, and a listener's TLS policy. AWS refuses both beside plain TCP, so those edits replace the target group.
import { refuse } from '../../core/findings';
import { refTo } from '../resources';
import { generationOf, type Outline } from '../outline';
import type { TargetGroupResource } from './resources';

type Generations = Pick<TargetGroupResource, 'probesOverHttp' | 'generation' | 'listenerGeneration'>;

/** `names` are those of the port's target group and listener. */
export function portGenerations(
  names: string[],
  probesOverHttp: boolean,
  hasTls: boolean,
  applied?: Outline,
): Generations {
  const [group, listener] = (['target-group', 'listener'] as const).map(
    (kind) => applied?.[refTo(kind, ...names).ref]?.fields,
  );
  const generation = generationOf(
    refTo('target-group', ...names).ref,
    applied,
    (fields) => probesOverHttp || !fields.probesOverHttp,
  );
  const losesTls = listener?.certificates !== undefined && !hasTls;
  // Only a target group that keeps its address can have Terraform replace the listener along with it.
  if (losesTls && generation !== group?.generation)
    refuse(
      'would-replace',
      `port ${names.at(-1)} of ${names[0]} loses both its certificates and its health check over HTTP, which Terraform cannot ` +
        'apply at once',
      'make one of those edits and apply it, and then the other',
    );
  const last = group?.listenerGeneration as number | undefined;
  return {
    probesOverHttp: probesOverHttp || undefined,
    generation,
    listenerGeneration: losesTls ? (last ?? 1) + 1 : last,
  };
}

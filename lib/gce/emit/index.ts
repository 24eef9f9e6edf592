// Turns a part of the model into cdktf constructs. Every decision has been made by now.
import { dependable, TerraformStack } from 'cdktf';
import type { GcePart } from '../../model/gce/network';
import type { GceResource } from '../../model/gce/resources';
import type { Ref } from '../../model/resources';
import type { Context, GceEmitters } from './context';
import { LOAD_BALANCER_EMITTERS } from './load-balancer';
import { NETWORK_EMITTERS } from './network';

const EMITTERS: GceEmitters<GceResource['kind']> = { ...NETWORK_EMITTERS, ...LOAD_BALANCER_EMITTERS };

export function emitPart({ resources }: GcePart, context: Omit<Context, 'self'>): void {
  const { emitted } = context;
  for (const [key, resource] of Object.entries(resources)) {
    const construct = EMITTERS[resource.kind](resource as never, { ...context, self: { ref: key } });
    // `depends_on` cannot reach into another stack. cdktf applies a stack after those that it refers to.
    const dependencies = (resource.dependsOn ?? [])
      .map((dependency) => emitted.get(dependency as Ref<GceResource['kind']>))
      .filter((dependency) => TerraformStack.of(dependency) === TerraformStack.of(construct));
    if (dependencies.length > 0) construct.dependsOn = dependencies.map(dependable);
    emitted.set(key, construct);
  }
}

// Both sides of a peering go in the stack of the network that asks for it.
import type { PeeringOptions } from '../../model/aws/connections';
import { addPart } from '../../synth/aws/network';
import { addPeering, peerKey } from '../../synth/aws/peering';
import { attributeOf } from '../emit';
import type { Element } from '../framework';
import type { TerraformNetwork } from './platform';

/** The peer's blocks name its region, so only another account needs a provider of its own. */
export function peer(own: TerraformNetwork, other: TerraformNetwork, options?: PeeringOptions): void {
  const { framework, emitted } = own;
  const { region } = other.entry.identity;
  const isElsewhere = region !== own.entry.identity.region;
  addPeering(own, other, options, {
    region: isElsewhere ? region : undefined,
    ownerId: other.provider === own.provider ? undefined : accountOf(other),
    addOwn(part) {
      const scope = framework.childOf(own.scope, `peering-${peerKey(own, other)}`);
      addPart(own, scope, part);
      return { scope, connectionId: attributeOf(emitted, part.connection, 'id') };
    },
    addTheirs: (part, scope) =>
      addPart(other, framework.childOf(scope, 'peer'), part, { common: isElsewhere ? { region } : undefined }),
  });
}

/** The account of the VPC, as a token. The look-up's cache lacks it, so Terraform reads it of a VPC that exists. */
function accountOf({ model, emitted, scope, framework, provider }: TerraformNetwork): string {
  const { link, live } = model.vpc;
  if (!live) return attributeOf(emitted, link, 'owner_id');
  const block = { type: 'aws_vpc', isData: true, provider, arguments: { id: live.id } };
  const found = scope.node.tryFindChild('vpc') as Element | undefined;
  return (found ?? framework.addBlock(scope, 'vpc', block)).getStringAttribute('owner_id');
}

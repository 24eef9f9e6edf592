// What joins a network to others, and the fixed addresses of its NAT.
import { SERVICES_API } from '../../model/gce/live';
import { namesIn } from '../../model/resources';
import { blockOf, type GceBlocks } from './network-blocks';

export const CONNECTION_BLOCKS: GceBlocks<'peering' | 'services-range' | 'services-connection' | 'nat-address'> = {
  peering: (peering, { add, attribute, scope }) =>
    add(scope, 'peering', blockOf('network_peering', { ...peering, network: attribute(peering.network, 'self_link') })),

  'services-range'({ tier, cidr, ...range }, { add, attribute, scope }) {
    const [address, prefix] = cidr.split('/');
    const fields = { purpose: 'VPC_PEERING', addressType: 'INTERNAL', address, prefixLength: Number(prefix) };
    return add(
      scope,
      `range-${tier}`,
      blockOf('global_address', { ...range, ...fields, network: attribute(range.network, 'self_link') }),
    );
  },

  'services-connection': ({ network, ranges, isJoined }, { add, attribute, scope }) =>
    add(scope, 'private-services', {
      type: 'google_service_networking_connection',
      arguments: {
        network: attribute(network, 'self_link'),
        service: SERVICES_API,
        reservedPeeringRanges: ranges.map((range) => attribute(range, 'name')),
        ...(isJoined && { updateOnCreationFail: true, deletionPolicy: 'ABANDON' }),
      },
    }),

  // GCE refuses to delete an address that the NAT still has. With this, Terraform updates the NAT first.
  'nat-address': (address, { add, scope, self }) =>
    add(scope, `nat-address-${namesIn(self)}`, {
      ...blockOf('address', address),
      lifecycle: { createBeforeDestroy: true },
    }),
};

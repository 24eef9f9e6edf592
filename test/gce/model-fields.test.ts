import { InternalLB } from '../../lib/gce';
import { backends, emitted, newNetwork } from '../support/gce';

/** Fields that an emitter reads itself, and that are no argument of the provider's resource. */
const NOT_ARGUMENTS = {
  network: ['ignoreChanges'],
  subnetwork: ['ignoreChanges', 'tier', 'inUtilitySubnets'],
  'ipv6-range': ['subnetwork'],
  'firewall-rule': ['protocol', 'ports'],
  'health-check': ['protocol', 'probe'],
  'backend-service': ['healthCheck'],
};

test('every other field of the model reaches Terraform, so a misspelt one cannot vanish', () => {
  const { stack, network } = newNetwork({ ipv6: true, flowLogs: true, iapSsh: true, labels: { team: 'platform' } });
  new InternalLB(stack, 'one', { network, ports: [1], backends, globalAccess: true, address: '10.0.154.9' });
  new InternalLB(stack, 'many', { network, ports: [1, 2, 3, 4, 5, 6], backends });
  for (const protocol of ['tcp', 'http'] as const)
    new InternalLB(stack, protocol, { network, kind: 'proxy', protocol, ports: [1], backends });
  const { config } = emitted(stack);
  const { model, emitted: constructs } = network._state;

  const lost = Object.entries<any>(model.resources).flatMap(([ref, { kind, ...fields }]) => {
    const { terraformResourceType: type, friendlyUniqueId: id } = constructs.get<any>({ ref });
    const block = config.resource[type][id] ?? config.data[type][id];
    return Object.keys(fields)
      .filter((field) => fields[field] !== undefined && !NOT_ARGUMENTS[kind]?.includes(field))
      .filter((field) => !(field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) in block))
      .map((field) => `${ref} ${field}`);
  });
  expect(lost).toEqual([]);
});

// Edits of a program. Each is plain data, so that a failing sequence prints in a form that can be read.
import fc from 'fast-check';
import { FULL, PROPS, START_FOR } from './editable-props';
import type { Program } from './programs';

const settingsOf = (values, without: string[] = []) =>
  Object.entries<any>(values).flatMap(([name, options]) =>
    without.includes(name) ? [] : options.map((value) => [name, value]),
  );

/**
 * An edit makes one or two changes, since some faults need a removal and an addition at once. `without` names props, and
 * types of tier, to leave out.
 */
export function randomEdits(cloud, length, without: string[] = []) {
  const { network, tiers, tier, utility, peering, balancer } = PROPS[cloud];
  const setting = (values) => fc.constantFrom(...settingsOf(values, without));
  const id = fc.constantFrom('api', 'web');
  const toggleTier = fc.constantFrom(...tiers.filter(({ type }) => !without.includes(type)));
  const change = fc.oneof(
    { weight: 10, arbitrary: fc.record({ network: setting(network) }) },
    { weight: 2, arbitrary: fc.record({ toggleTier, first: fc.boolean() }) },
    { weight: 1, arbitrary: fc.record({ resizeTier: fc.nat(2), by: fc.constantFrom(-1, 1) }) },
    {
      weight: 1,
      arbitrary: fc.record({ tier: fc.nat(2), prop: setting({ type: ['private', 'public', 'isolated'] }) }),
    },
    { weight: 1, arbitrary: fc.record({ tier: fc.nat(2), prop: setting(tier) }) },
    { weight: 1, arbitrary: fc.record({ utility: fc.constantFrom(...utility) }) },
    { weight: without.includes('peering') ? 0 : 1, arbitrary: fc.record({ peering: fc.constantFrom(...peering) }) },
    { weight: 6, arbitrary: fc.record({ balancer: id, prop: setting(balancer) }) },
    { weight: 1, arbitrary: fc.record({ toggleBalancer: id }) },
    { weight: 1, arbitrary: fc.constant({ swapBalancers: true }) },
  );
  return fc.array(fc.array(change, { minLength: 1, maxLength: 2 }), { minLength: length, maxLength: length });
}

/** For each prop, the edits that take it through all of its values. */
export function editsByProp(cloud): [prop: string, edits: object[][]][] {
  const { network, tiers, tier, utility, peering, balancer } = PROPS[cloud];
  const each = (prefix, values, change) =>
    Object.entries<any>(values).map(([name, options]): [string, object[][]] => [
      prefix + name,
      options.map((value) => [change([name, value])]),
    ]);
  return [
    ...each('', network, (prop) => ({ network: prop })),
    ...each('tiers.', tier, (prop) => ({ tier: 0, prop })),
    ...each('loadBalancers.', balancer, (prop) => ({ balancer: 'api', prop })),
    ['tiers', tiers.flatMap((toggleTier) => [[{ toggleTier }], [{ toggleTier }]])],
    ['utilitySubnets', utility.map((value) => [{ utility: value }])],
    ['peers', peering.map((value) => [{ peering: value }])],
  ];
}

export const startFor = (cloud, prop): Program => START_FOR[cloud][prop] ?? FULL[cloud];

export function applyEdit(program: Program, edit): Program {
  return edit.reduce((current, change) => {
    const network = { ...current.network, tiers: [...current.network.tiers] };
    const balancers = { ...current.balancers };
    const next = { ...current, network, balancers };
    if (change.network) network[change.network[0]] = change.network[1];
    // A range is either stated or taken from a pool.
    if (change.network?.[0] === 'pool') network.cidr = network.pool ? undefined : '10.0.0.0/16';
    if (change.toggleTier) {
      const others = network.tiers.filter(({ name }) => name !== change.toggleTier.name);
      network.tiers =
        others.length < network.tiers.length
          ? others
          : others.toSpliced(change.first ? 0 : others.length, 0, change.toggleTier);
    }
    const resized = network.tiers[change.resizeTier];
    if (resized?.prefixLength)
      network.tiers[change.resizeTier] = { ...resized, prefixLength: resized.prefixLength + change.by };
    if (network.tiers[change.tier]) network.tiers[change.tier] = withProp(network.tiers[change.tier], change.prop);
    if ('utility' in change) next.utility = change.utility;
    if ('peering' in change) next.peering = change.peering;
    if (change.balancer)
      balancers[change.balancer] = { ...balancers[change.balancer], [change.prop[0]]: change.prop[1] };
    if (change.toggleBalancer in balancers) delete balancers[change.toggleBalancer];
    else if (change.toggleBalancer) balancers[change.toggleBalancer] = {};
    if (change.swapBalancers)
      next.balancers = Object.fromEntries(
        Object.entries(balancers).map(([id, props]) => [{ api: 'web', web: 'api' }[id] ?? id, props]),
      );
    return next;
  }, program);
}

/** A tier states its size in only one way. */
function withProp(tier, [name, value]) {
  const isSize = value !== undefined && ['minHosts', 'weight', 'cidrs'].includes(name);
  return {
    ...tier,
    ...(isSize && { prefixLength: undefined, minHosts: undefined, weight: undefined, cidrs: undefined }),
    [name]: value,
  };
}

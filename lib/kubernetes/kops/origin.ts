// The way back from a network to the manifest that it was made from.
import { definedOnly } from '../../core/collections';
import { fieldsOf, type Source } from '../../core/source';
import { type Field, plainText } from '../../core/yaml';
import { withValue } from '../../core/yaml-edit';
import type { Cloud, Subnet } from '../../layout/types';
import type { KopsOrigin } from '../setting';
import type { KopsCluster } from './manifest';

/** The words of the planner's advice, and what each stands for in a manifest. */
const TERMS: Readonly<Record<Cloud, readonly (readonly [RegExp, string])[]>> = {
  aws: [
    [/secondaryCidrs/, 'secondaryCidrs are additionalNetworkCIDRs'],
    [/\b(pin|[Aa]dd a tier|smaller tiers)\b/, 'a tier is a subnet in each zone, and its cidr pins and sizes each one'],
  ],
  gce: [
    [/tier "(pods|services)"/, 'podCIDR and serviceClusterIPRange state those tiers, and kOps takes no second one'],
    [/\b(pin|smaller or fewer tiers)\b/, "a subnet's cidr pins and sizes its tier"],
  ],
};

/** `stated` has the cluster's subnets first, in the manifest's order. */
export function originOf(cluster: KopsCluster, stated: readonly Subnet[], sources: readonly Source[]): KopsOrigin {
  const { networking, subnets } = cluster;
  const named = namedSubnets(cluster);
  return {
    subnets: subnets.map(({ name, type, id, field }, index) =>
      definedOnly({
        name,
        type,
        id,
        tier: stated[index].tier,
        ipv6CIDR: field.get('ipv6CIDR').text(),
        named: named.has(name),
      }),
    ),
    nonMasqueradeCIDR: networking.get('nonMasqueradeCIDR').text(),
    explain(message) {
      const terms = TERMS[cluster.cloud].filter(([words]) => words.test(message)).map(([, meaning]) => meaning);
      return terms.length > 0 ? `${message}\nIn the manifest, ${terms.join('; ')}` : message;
    },
    filledIn(fields) {
      // The manifest's own entries come first, so that they keep their places.
      const own = subnets.flatMap(({ name, field }) =>
        fields.subnets.filter((entry) => entry.name === name).map((entry) => ({ ...fieldsOf(field.value), ...entry })),
      );
      const added = fields.subnets.filter((entry) => !subnets.some(({ name }) => name === entry.name));
      const edited = withValue(networking, { ...fieldsOf(networking.value), ...fields, subnets: [...own, ...added] });
      return sources.map(({ file, text }) => (file === networking.file ? edited : plainText(text))).join('---\n');
    },
  };
}

/** The subnets that other parts of the manifest refer to. kOps refuses a name that is not in the list. */
function namedSubnets({ spec, instanceGroups }: KopsCluster): Set<unknown> {
  const listIn = (field: Field): Field[] => field.get('subnets').items();
  return new Set([
    ...instanceGroups.flatMap((group) => listIn(group.get('spec'))).map((entry) => entry.text()),
    ...listIn(spec.get('api').get('loadBalancer')).map((entry) => entry.get('name').text()),
  ]);
}

// The names of blocks in HCL.

// A block's type says what these words do. Changing either list renames resources in every module that is applied.
const WHOLE_IDS = (
  'vpc network subnet route-table association acl-association elastic-ip nat-gateway internet-gateway egress-only-gateway ' +
  'dhcp-options default-security-group security-group load-balancer listener target-group record flow-log region address ' +
  'forwarding-rule backend-service health-check url-map proxy router nat connection accepter peering'
).split(' ');
const PARTS_OF_IDS =
  /^(subnet|db-subnets|firewall|acl|endpoint|route)-|(?<=^gateway-)endpoint-|(?<=^default)-route|-nat-gateway$|-each-value/g;

/** Such as `private_us_east_2a`. `ids` lead to the block from its network, or from the stack if it is in none. */
export function readableName(ids: readonly string[]): string {
  const scopes = ids
    .slice(0, -1)
    .filter((id) => id !== 'security-group')
    .map((id) => id.replace(/^table-(?=shared-)/, ''));
  const own = WHOLE_IDS.includes(ids.at(-1)!) ? [] : [ids.at(-1)!.replace(PARTS_OF_IDS, '')];
  const name = [...scopes, ...own].join('_').replace(/\W/g, '_');
  return name.replace(/^(?=\d)/, '_') || 'this';
}

// The props that describe a network which was not made our way.
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { refusal } from '../support/scratch';
import * as terraform from '../support/terraform';

const tiers = [
  { name: 'nodes', type: 'private', tags: { 'karpenter.sh/discovery': 'test', team: 'nodes' } },
  { name: 'edge', type: 'utility', mapPublicIpOnLaunch: true },
];
const synth = (props) => emitted(newNetwork(props).stack);

test("a tier's tags and public addresses are its own, under either engine", () => {
  const props = { tiers, zones: [A], tags: { team: 'platform' } };
  const expected = [
    [true, { team: 'platform' }],
    [false, { team: 'nodes', 'karpenter.sh/discovery': 'test' }],
  ];
  const { subnet } = synth(props);
  const blocks = terraform.emitted(terraform.newNetwork(props).stack).all('subnet');
  expect([`edge-${A}`, `nodes-${A}`].map(subnet).map((each) => [each.MapPublicIpOnLaunch, each.tags])).toMatchObject(
    expected,
  );
  expect(blocks.map((each) => [each.map_public_ip_on_launch, each.tags])).toMatchObject(expected);
});

test('natZones has exactly those gateways, and the other zones route through one', () => {
  const { all, natOf } = synth({ natZones: [B, C] });
  expect(all('EC2::NatGateway')).toHaveLength(2);
  expect([A, B, C].map((zone) => natOf(`private-${zone}`))).toEqual([B, B, C].map((zone) => `utility-${zone}`));
});

test('a gateway endpoint can serve some tiers', () => {
  const endpoints = synth({ tiers, s3Endpoint: { tiers: ['nodes'] }, dynamoDbEndpoint: true }).all('EC2::VPCEndpoint');
  expect(endpoints.map(({ RouteTableIds }) => RouteTableIds.length)).toEqual([3, 6]);
});

test.each([
  [{ natZones: ['us-east-2f'] }, '"us-east-2f"'],
  [{ natZones: [A], nat: 'single' }, 'natZones'],
  [{ s3Endpoint: { tiers: ['nods'] } }, '"nods" is not one of'],
  [{ tiers: [{ name: 'a', type: 'private', tags: { 'aws:x': 'y' } }] }, 'tiers[0].tags.aws:x is'],
  [{ tiers: [{ name: 'a', type: 'public', mapPublicIpOnLaunch: 'no' }] }, '"no"'],
])('%j is refused', (props, message) => {
  expect(refusal(() => synth(props))).toContain(message);
});

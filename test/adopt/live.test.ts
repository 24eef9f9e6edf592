// A VPC that is looked up. test/e2e/live-adoption.e2e.ts imports one. These are the answers that moto cannot give.
import { adoptLiveVpc } from '../../lib/adopt';
import { A } from '../support/aws';
import { refusal } from '../support/scratch';

const nat = (id, State, NatGatewayAddresses) => ({
  NatGatewayId: id,
  SubnetId: 'subnet-1',
  State,
  NatGatewayAddresses,
});
const table = (id, SubnetId, ...Routes) => ({
  RouteTableId: id,
  Associations: [{ SubnetId, RouteTableId: id, RouteTableAssociationId: `${id}-association` }],
  Routes: [{ DestinationCidrBlock: '10.0.0.0/16', GatewayId: 'local' }, ...Routes],
});
const range = (CidrBlock, State) => ({ CidrBlock, AssociationId: CidrBlock, CidrBlockState: { State } });

function adopted(vpc = {}) {
  const answer = {
    EnableDnsSupport: true,
    EnableDnsHostnames: false,
    Vpcs: [
      {
        VpcId: 'vpc-1',
        CidrBlock: '10.0.0.0/16',
        CidrBlockAssociationSet: [range('10.0.0.0/16', 'associated'), range('10.1.0.0/16', 'disassociated')],
        ...vpc,
      },
    ],
    Subnets: [1, 2].map((n) => ({
      SubnetId: `subnet-${n}`,
      AvailabilityZone: A,
      CidrBlock: `10.0.${n}.0/24`,
      Tags: [{ Key: 'aws:ram:owner', Value: 'x' }],
    })),
    RouteTables: [
      table('rtb-1', 'subnet-1', { DestinationCidrBlock: '0.0.0.0/0', GatewayId: 'igw-1' }),
      table(
        'rtb-2',
        'subnet-2',
        { DestinationCidrBlock: '0.0.0.0/0', NatGatewayId: 'nat-new' },
        { DestinationCidrBlock: '192.168.0.0/16', GatewayId: 'vgw-1', Origin: 'EnableVgwRoutePropagation' },
      ),
    ],
    InternetGateways: [{ InternetGatewayId: 'igw-1' }],
    NatGateways: [
      nat('nat-old', 'deleted', [{ AllocationId: 'eipalloc-3' }]),
      nat('nat-new', 'available', [
        { AllocationId: 'eipalloc-2', IsPrimary: false },
        { AllocationId: 'eipalloc-1', IsPrimary: true },
      ]),
    ],
    Addresses: [1, 2, 3].map((n) => ({ AllocationId: `eipalloc-${n}` })),
    EgressOnlyInternetGateways: [{ EgressOnlyInternetGatewayId: 'eigw-1', Attachments: [{ VpcId: 'vpc-2' }] }],
    VpcEndpoints: [],
    DhcpOptions: [],
  };
  return adoptLiveVpc(answer, { clusterName: 'shop', region: 'us-east-2' });
}

test("takes nothing that is deleted, another VPC's, or AWS's own", () => {
  const { adopted: ids, yours, entry, props } = adopted();
  expect(ids.filter((id) => !/^(subnet|rtb)-/.test(id)).sort()).toEqual(['eipalloc-1', 'igw-1', 'nat-new', 'vpc-1']);
  expect([yours, props]).toEqual([[], expect.not.objectContaining({ secondaryCidrs: expect.anything() })]);
  expect(JSON.stringify([entry, props])).not.toContain('aws:ram');
  expect(entry.adopted!.identities.vpc.ignored).toEqual(['enable_dns_hostnames']);
});

test("refuses a stack's VPC, which would have two owners", () => {
  expect(refusal(() => adopted({ Tags: [{ Key: 'aws:cloudformation:stack-name', Value: 'Base' }] }))).toContain(
    "vpc-1 belongs to the CloudFormation stack Base, which would go on managing it; adopt that stack's template",
  );
});

test("in a cluster's own VPC, an address that the cluster does not own stays the user's", () => {
  const { adopted: ids, props } = adopted({ Tags: [{ Key: 'kubernetes.io/cluster/shop', Value: 'owned' }] });
  expect(ids).not.toContain('eipalloc-1');
  expect(props).toMatchObject({ egress: [{ kind: 'elastic-ip', id: 'eipalloc-1' }] });
});

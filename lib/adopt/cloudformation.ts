// Adopts a VPC from CloudFormation templates, such as those of an `ec2.Vpc`.
import type { Template } from '../checks/readers/template';
import { definedOnly, filterRecord, mapRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { fieldsOf } from '../core/source';
import { regionOf } from '../core/zones';
import { ownerOf } from '../lock/entry';
import type { Identity } from '../model/adoption';
import { GROUP_TAG } from '../model/aws/tags';
import { kindOf } from '../model/resources';
import type { Fields } from '../model/outline';
import type { Resource } from '../resources/resource';
import { type Adoption, type AdoptOptions, cannotAdopt, chooseNetwork, nameOf, toLockEntry } from './adoption';
import { adoptVpc, type AwsAdoption } from './aws';
import { tagsOf, VpcSurvey } from './aws-survey';
import { keptOf } from './kept-properties';
import { namesIn, TemplateSource } from './template';

/** The ID of the construct that we print. The lock calls the network STACK/ID. */
const ID = 'Network';
/** What belongs to a network, and so must not be lost when its code is replaced. */
const NETWORK_TYPES =
  /^AWS::EC2::(.*Route|Subnet|NetworkAcl|VPC|VPN|FlowLog|TransitGateway|NatGateway|EIP|ClientVpn|.*Gateway$)/;
/** What only the props of an `ec2.Vpc` make, so that no code of the user's could make it again at the same path. */
const VPC_OWN = /^AWS::EC2::(Instance|NatGateway|EIP|VPCCidrBlock|Subnet)$/;

export function adoptTemplates(name: string, templates: readonly Template[], options: AdoptOptions): Adoption {
  const candidates = templates
    .map((template) => new TemplateSource(template, options))
    .flatMap((source) => source.resources.ofType('AWS::EC2::VPC').map((vpc) => ({ source, vpc })));
  const { source, vpc } = chooseNetwork(
    name,
    candidates,
    ({ source: { template }, vpc: each }) => [
      each.at.construct?.replace(/\/Resource$/, ''),
      template.stackName && `${template.stackName}/${nameOf(each)}`,
      nameOf(each),
      template.stackName && `${template.stackName}/${ID}`,
      tagsOf(each).Name,
      template.stackName,
    ],
    options.network,
  );
  source.checkParameters(Object.keys(options.parameters ?? {}));
  source.checkComplete();

  const survey = new VpcSurvey(source.resources, vpc);
  checkMainTable(source, survey);
  const path = constructPathOf(survey);
  const inside = insideOf(source, vpc, path);
  const extras = extrasOf(source, survey, inside);
  const adoption = adoptVpc({
    survey,
    clusterName: options.clusterName,
    ipv6IndexOf: (subnet) =>
      extras.found.has('ipv6-range') ? ipv6IndexIn(source.propertiesOf(subnet).Ipv6CidrBlock) : undefined,
    extras: extras.found,
    extraProps: extras.props,
    endpoints: new Map(
      survey.inVpc('AWS::EC2::VPCEndpoint').flatMap((endpoint) => {
        const service = /\.(s3|dynamodb)"/.exec(JSON.stringify(source.propertiesOf(endpoint).ServiceName))?.[1] as
          's3' | undefined;
        return service && endpoint.props.get('vpc_endpoint_type').text('Gateway') === 'Gateway'
          ? [[service, endpoint]]
          : [];
      }),
    ),
    // Beside an `ec2.Vpc`, the app's own constructs make these, and follow its subnets.
    canTake: () => !path,
    canReorder: false,
  });

  const identities = mapRecord(adoption.identities, (identity, key): Identity => {
    const resource = adoption.found.get(key)!;
    const own = kindOf(key) === 'subnet' && path ? subnetPathOf(resource)?.slice(path.length + 1) : undefined;
    return definedOnly({
      id: nameOf(resource),
      path: key === 'vpc' ? path : own,
      parts: key === 'flow-log' ? extras.flowLogParts : undefined,
      order: kindOf(key) === 'gateway-endpoint' ? subnetOrderIn(resource, survey, adoption) : undefined,
      ...keptOf(source, key, resource, identity, adoption.props.ipv6),
    });
  });
  const keyById = new Map(Object.entries(identities).map(([key, { id }]) => [id!, key]));
  const adopted = [...keyById.keys(), ...Object.values(identities['flow-log']?.parts ?? {})];
  const yours = usersOwn(source, adopted, inside);

  const { stackName: stack, environment = '' } = source.template;
  const id = path?.split('/').at(-1) === 'Network' ? 'ClusterNetwork' : ID;
  const { model, props } = adoption;
  const place = {
    cloud: 'aws',
    stack,
    path: id,
    clusterName: props.clusterName,
    account: /\/(\d+)\//.exec(environment)?.[1],
    region: regionIn(adoption) ?? source.region,
  } as const;
  const entry = toLockEntry(place, { ...model.layout, choices: model.choices }, model.resources, { identities });
  const beside = {
    ...exportsOf(source, keyById),
    ...Object.fromEntries(yours.map(({ id: own, ...fields }) => [`users-own/${own}`, fields])),
  };
  const outline = { ...entry.outline, ...mapRecord(beside, (fields) => ({ owner: ownerOf(entry), fields })) };
  const defaults = [...source.defaults].map(([parameter, value]) => `${parameter}=${value}`);
  return {
    id,
    props,
    entry: { ...entry, outline },
    adopted,
    changes: [
      ...adoption.changes,
      ...(path
        ? []
        : ['a resource with no Name tag may get one, and a setting that was left at its default is written out']),
    ],
    yours: yours.map((each) => `${each.type} ${each.path ?? each.id}`),
    notes: [
      path
        ? `Put this in place of the ec2.Vpc at ${path}, and use network.vpc for it. Remove any call that made what is now in the props.`
        : "Put this in a stack that has the deployed stack's name. To keep the rest of the template, include it with CfnInclude, and remove each adopted resource with node.tryRemoveChild(ID).",
      ...(defaults.length > 0
        ? [
            `These parameters are taken at their defaults. If others are deployed, adopt again with --parameter: ${defaults.join(' ')}`,
          ]
        : []),
      'Before you deploy, see that `cdk diff` replaces and deletes nothing. It needs credentials, since only a change set knows the values of parameters.',
    ],
  };
}

/** CloudFormation has no name for the main table, so a template can reach it only through a custom resource or a parameter. */
function checkMainTable(source: TemplateSource, survey: VpcSurvey): void {
  const subnet = survey.subnets.find(({ table }) => !table)?.resource;
  const stray = source.resources.ofType('AWS::EC2::Route').find((route) => !survey.linked(route, 'route_table_id'));
  const [custom] =
    Object.entries(source.section('Resources')).find(
      ([, { Type: type, Properties: properties }]) =>
        /^Custom::(?!VpcRestrictDefaultSG)|::CustomResource$/.test(String(type)) &&
        namesIn(properties).includes(nameOf(survey.vpc)),
    ) ?? [];
  if (subnet && (stray || custom))
    cannotAdopt(
      subnet,
      `routes through the VPC's main table, in which ${custom ?? nameOf(stray!)} may put routes`,
      'give it a route table of its own with those routes, deploy, and adopt again',
    );
}

function subnetOrderIn(endpoint: Resource, { resources, subnets }: VpcSurvey, { found }: AwsAdoption): string[] {
  const keyOf = (subnet: Resource): string => [...found].find(([, resource]) => resource === subnet)![0];
  return endpoint.props
    .get('route_table_ids')
    .list()
    .flatMap((id) => subnets.filter(({ table }) => table === resources.find(id, endpoint)))
    .map(({ resource }) => keyOf(resource));
}

function regionIn({ props: { zones } }: AwsAdoption): string | undefined {
  const region = regionOf(zones[0]);
  return region?.includes('-') ? region : undefined;
}

/** The path of a subnet's construct in an `ec2.Vpc`. A template that records no paths has it as the subnet's name. */
function subnetPathOf(subnet: Resource): string | undefined {
  const tags = tagsOf(subnet);
  const path = subnet.at.construct?.replace(/\/Subnet$/, '') ?? tags.Name;
  return path?.match(/.\/[^/]+Subnet\d+$/) && GROUP_TAG in tags ? path : undefined;
}

/** Undefined unless an `ec2.Vpc` made the VPC. */
function constructPathOf({ subnets }: VpcSurvey): string | undefined {
  return subnets.map(({ resource }) => subnetPathOf(resource)?.replace(/\/[^/]+$/, '')).find(Boolean);
}

/** The logical IDs of everything in the construct of the `ec2.Vpc`. With no paths, they are known by how they start. */
function insideOf(source: TemplateSource, vpc: Resource, path?: string): string[] {
  if (!path) return [];
  const pathOf = (id: string): unknown =>
    source.template.constructPaths?.get(id) ?? fieldsOf(source.section('Resources')[id].Metadata)['aws:cdk:path'];
  const prefixes = source.resources.ofType('AWS::EC2::VPC').map((each) => nameOf(each).slice(0, -8));
  const ownerOfId = (id: string): string | undefined =>
    prefixes
      .filter((prefix) => id.startsWith(prefix))
      .sort()
      .at(-1);
  return Object.keys(source.section('Resources')).filter((id) =>
    pathOf(id) ? String(pathOf(id)).startsWith(`${path}/`) : ownerOfId(id) === nameOf(vpc).slice(0, -8),
  );
}

function ipv6IndexIn(range: unknown): number | undefined {
  const [, index] =
    /^\{"Fn::Select":\["?(\d+)"?,\{"Fn::Cidr":\[.*Ipv6CidrBlocks.*,"?64"?\]/.exec(JSON.stringify(range) ?? '') ?? [];
  return index === undefined ? undefined : Number(index);
}

/** The IPv6 range, and what an `ec2.Vpc` makes for `restrictDefaultSecurityGroup` and for a flow log with its defaults. */
function extrasOf(
  source: TemplateSource,
  survey: VpcSurvey,
  inside: readonly string[],
): { found: Map<string, Resource>; props: object; flowLogParts?: Record<string, string> } {
  const all = source.section('Resources');
  const found = new Map<string, Resource>();
  const [range] = survey
    .inVpc('AWS::EC2::VPCCidrBlock')
    .filter(({ props }) => props.get('amazon_provided_ipv6_cidr_block').flag(false));
  if (range) found.set('ipv6-range', range);
  const restriction = source.resources
    .ofType('Custom::VpcRestrictDefaultSG')
    .find((each) => inside.includes(nameOf(each)));
  if (restriction) found.set('default-group-restriction', restriction);
  const props = { restrictDefaultSecurityGroup: restriction !== undefined };

  for (const flowLog of survey.inVpc('AWS::EC2::FlowLog')) {
    const prefix = nameOf(flowLog).replace(/FlowLog\w{8}$/, '');
    const parts = inside.filter(
      (id) => id.startsWith(prefix) && /^(IAMRole(DefaultPolicy)?|LogGroup)\w{8}$/.test(id.slice(prefix.length)),
    );
    if (parts.length < 3) continue;
    const trafficType = flowLog.props.get('traffic_type').text();
    const flowLogParts = Object.fromEntries(parts.map((id) => [String(all[id].Type), id]));
    return {
      found: found.set('flow-log', flowLog),
      props: { ...props, flowLogs: trafficType === 'ALL' || { trafficType } },
      flowLogParts,
    };
  }
  return { found, props };
}

/** The parts of the network that stay the user's to make. */
function usersOwn(
  source: TemplateSource,
  adopted: readonly string[],
  inside: readonly string[],
): { id: string; type: string; path?: string }[] {
  const all = source.section('Resources');
  const exists = (id: string): boolean =>
    all[id].Condition === undefined || source.resources.all.some((each) => nameOf(each) === id);
  const others = Object.keys(all).filter((id) => !adopted.includes(id) && exists(id));
  const joined = others.filter(
    (id) =>
      inside.includes(id) ||
      (NETWORK_TYPES.test(String(all[id].Type)) && namesIn(all[id]).some((name) => adopted.includes(name))),
  );
  // A route's target, such as a NAT instance, and the entries of a network ACL.
  const further = others.filter((id) =>
    joined.some(
      (other) =>
        (all[other].Type === 'AWS::EC2::Route' && namesIn(all[other]).includes(id)) ||
        (all[id].Type === 'AWS::EC2::NetworkAclEntry' && namesIn(all[id]).includes(other)),
    ),
  );
  const own = [...new Set([...joined, ...further])].map((id) =>
    definedOnly({
      id,
      type: String(all[id].Type),
      path: source.resources.all.find((each) => nameOf(each) === id)?.at.construct,
    }),
  );
  const lost = own.filter(({ id, type }) => inside.includes(id) && VPC_OWN.test(type));
  if (lost.length === 0) return own;
  return refuse(
    'cannot-adopt',
    `${source.template.file}: the ec2.Vpc makes what we cannot, and no code of yours could keep it:\n` +
      lost.map(({ id, type }) => `  ${type === 'AWS::EC2::Instance' ? 'the NAT instance' : type} ${id}\n`).join('') +
      'Change the ec2.Vpc to have at most one NAT gateway in a zone and no NAT instance, deploy, and adopt again',
    'Or keep it, and use ClusterNetwork.fromLookup',
  );
}

/** The exports of adopted resources, as the lock records those that no construct is known to make. */
function exportsOf(source: TemplateSource, keyById: ReadonlyMap<string, string>): Record<string, Fields> {
  const exported = filterRecord(source.section('Outputs'), ({ Export, Value, Condition }) => {
    const names = namesIn(Value);
    return (
      Export &&
      !Condition &&
      names.length > 0 &&
      names.every((id) => keyById.has(id)) &&
      !source.needsInputs([Export, Value])
    );
  });
  return Object.fromEntries(
    Object.entries(exported).map(([outputId, { Export, Value: value }]) => {
      const { Name: name } = fieldsOf(Export);
      const keys = [...new Set(namesIn(value))].map((id) => `@${keyById.get(id)}`);
      const isCdks = outputId.startsWith('ExportsOutput') && String(name).endsWith(`:${outputId}`);
      return [
        `export/${isCdks ? name : outputId}`,
        { of: keys.length === 1 ? keys[0] : keys, value, ...(!isCdks && { outputId, name }), unused: true },
      ];
    }),
  );
}

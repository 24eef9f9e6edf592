// A deployed network in, props and a lock entry out.
import { isTemplate } from '../checks/readers/template';
import { isShown, readShown } from '../checks/readers/terraform-show';
import { refuse } from '../core/findings';
import { parseIfJson } from '../core/json';
import { fieldsOf, type Source } from '../core/source';
import { parseYaml } from '../core/yaml';
import { SERVICES_API, SERVICES_PEERING } from '../model/gce/live';
import type { Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import { Value } from '../resources/value';
import { type Adoption, type AdoptOptions, chooseNetwork, hasOutputs, nameOf } from './adoption';
import { adoptIntoStack } from './aws-import';
import { resourcesOfVpc, type WholeVpc } from './aws-live';
import { adoptAwsState } from './aws-state';
import { adoptTemplates } from './cloudformation';
import { adoptGceNetwork } from './gce';
import { isOfBeta, keptFile, stateRecords } from './kept-file';
import { callsOf, moduleOf, NEEDS_REMOVED } from './state';

export function adoptFile(source: Source, options: AdoptOptions): Adoption {
  const { file } = source;
  const document = parseIfJson(source) ?? parseYaml(source).at(0)?.value;
  if (isTemplate(document)) return adoptTemplates(file, [{ file, body: document }], options);
  if (!isShown(document)) {
    const hint =
      'lineage' in fieldsOf(document)
        ? 'is a raw state; run: terraform show -json > state.json'
        : 'is in no known form; give a cdk.out folder, a CloudFormation template, or the output of `terraform show -json`';
    return refuse('unknown-format', `${file} ${hint}`);
  }

  // A plan also says what is not deployed yet.
  const { format_version, prior_state } = document;
  const state: Record<string, unknown> = document.planned_values
    ? { ...fieldsOf(prior_state), format_version }
    : document;
  const resources = new Resources(readShown(file, state));
  const names = (network: Resource): (string | undefined)[] => [
    nameOf(network),
    moduleOf(network).slice(0, -1),
    callsOf(network).at(0)?.slice(0, -1),
    ...[network.props.get('id'), network.props.get('name'), network.props.get('tags').get('Name')].map((value) =>
      value.text(),
    ),
  ];
  const network = chooseNetwork(file, resources.ofType('aws_vpc', 'google_compute_network'), names, options.network);
  const records = stateRecords(fieldsOf(state.values).root_module);
  const ofBeta = options.imports ? [] : records.filter(isOfBeta).map(({ address }) => address);
  const adopt = network.type === 'aws_vpc' ? adoptAwsState : adoptGceNetwork;
  const adoption = adopt(resources, network, { ...options, ofBeta });

  const kept = records.filter(({ address }) => adoption.kept?.includes(address));
  const imported = records.filter(({ address }) => ofBeta.includes(address) && adoption.adopted.includes(address));
  if (kept.length + imported.length === 0) return adoption;
  const notes = [...adoption.notes, ...(imported.length > 0 ? [NEEDS_REMOVED] : [])];
  const { identities } = adoption.entry.adopted!;
  return {
    ...adoption,
    notes,
    keptFile: keptFile(records, {
      kept,
      imported,
      identities,
      hasOutputs: hasOutputs(options),
      provider: options.provider,
    }),
  };
}

export function adoptLiveVpc(answer: WholeVpc, options: AdoptOptions & { readonly region: string }): Adoption {
  const all = resourcesOfVpc(answer, options.region);
  return (options.isCdk ? adoptIntoStack : adoptAwsState)(new Resources(all), all[0], {
    ...options,
    imports: true,
    isLive: true,
  });
}

/** A network with its subnets and routers, as the Compute API gives them. */
export interface ComputeAnswer {
  readonly project: string;
  readonly network: { readonly name: string };
  readonly subnetworks: readonly { readonly name: string }[];
  /** Present if it is connected to private services. */
  readonly serviceRanges?: readonly { readonly name: string }[];
  readonly routers: readonly {
    readonly name: string;
    readonly region: string;
    readonly nats?: readonly { readonly name: string }[];
  }[];
}

export function adoptLookup(
  { project, network, subnetworks, routers, serviceRanges }: ComputeAnswer,
  options: AdoptOptions,
): Adoption {
  const resourceOf = (type: string, fields: { readonly name: string }): Resource => ({
    type: `google_${type.startsWith('service') ? '' : 'compute_'}${type}`,
    at: { file: `project ${project}`, resource: `${type.replace('router_', '')} ${fields.name}` },
    address: `${type} ${fields.name}`,
    stack: project,
    props: new Value({ ...fields, project }),
  });
  const connection = {
    name: SERVICES_PEERING,
    service: SERVICES_API,
    network: network.name,
    reserved_peering_ranges: serviceRanges?.map(({ name }) => name),
  };
  const all = [
    resourceOf('network', network),
    ...subnetworks.map((subnet) => resourceOf('subnetwork', subnet)),
    ...(serviceRanges ? [resourceOf('service_networking_connection', connection)] : []),
    ...(serviceRanges ?? []).map((range) => resourceOf('global_address', range)),
    ...routers.map((router) => resourceOf('router', router)),
    ...routers.flatMap(({ name: router, region, nats = [] }) =>
      nats.map((nat) => resourceOf('router_nat', Object.assign({ router, region }, nat))),
    ),
  ];
  return adoptGceNetwork(new Resources(all), all[0], { ...options, imports: true, isLive: true });
}

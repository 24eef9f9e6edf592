import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { refuse, warning } from '../core/findings';
import { checkClusterName, checkFlag, checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import { planEndpoints } from '../model/aws/endpoints';
import { checkTags } from '../model/aws/wiring';
import { type Report, reporter } from '../synth/framework';
import { addTags, CDK } from './cdk';
import { addEndpoints } from './endpoints';
import { KubernetesSettings } from './kubernetes';
import { lookUpNetwork } from './looked-up-network';
import type { NetworkState } from './network-state';
import { planNetwork } from './planned-network';
import { PROP_NAMES } from './prop-names';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
import { twoZoneErrors } from './two-zone-guard';
import { isNewUtility, UtilitySubnets } from './utility-subnets';

/** Props that came through `fromLookup`. */
const lookups = new WeakSet<object>();

/** The network under a Kubernetes cluster on AWS: a VPC or a part of one, with subnets, routes and discovery tags. */
export class ClusterNetwork extends Construct {
  /** A network of subnets that exist. Their IDs are enough: the rest is looked up, and cached in cdk.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    const marked = { ...props } as ClusterNetworkLookupProps & ClusterNetworkProps;
    lookups.add(marked);
    return new ClusterNetwork(scope, id, marked);
  }

  /** The network that a kOps manifest describes: new subnets, or if they have IDs, those that exist. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    const { fromKopsManifest }: typeof import('./from-kops') = require('./from-kops');
    return fromKopsManifest(scope, id, props);
  }

  public readonly clusterName: string;
  public readonly layout: NetworkLayout;
  /** For any CDK construct. It lists every subnet, and selects those of the node zones unless asked for others. */
  public readonly vpc: ec2.IVpc;
  /** Settings for kOps, eksctl, Services, Ingresses and the VPC CNI. */
  public readonly kubernetes: KubernetesSettings = new KubernetesSettings(this);

  /** @internal */
  public readonly _state: NetworkState;
  /** @internal */
  public _utility?: UtilitySubnets;

  constructor(scope: Construct, id: string, props: ClusterNetworkProps) {
    super(scope, id);
    const report = reporter(CDK, this, props?.waivers);
    report(checkPropNames(props, PROP_NAMES[lookups.has(props) ? 'ClusterNetworkLookupProps' : 'ClusterNetworkProps']));
    this.clusterName = checkClusterName(props?.clusterName);
    if (typeof props.flowLogs !== 'object') checkFlag('flowLogs', props.flowLogs);
    checkTags(props.tags);
    const endpoints = planEndpoints(props);

    const state = (this._state = lookups.has(props)
      ? lookUpNetwork(this, props as unknown as ClusterNetworkLookupProps, report)
      : planNetwork(this, props, report));
    this.layout = state.layout;
    this.vpc = state.vpc;
    this.node.addValidation({ validate: () => this.validate(report) });

    if (this.layout.subnets.some(isNewUtility)) new UtilitySubnets(this, 'Utility', { network: this });
    if (!state.own) return;
    state.own.builder.build(
      this,
      this.layout.subnets.filter(({ type }) => type !== 'utility'),
    );
    addEndpoints(this, state, endpoints);
    if (props.flowLogs) this.vpc.addFlowLog('FlowLog', props.flowLogs === true ? {} : props.flowLogs);
    addTags(this, props.tags);
  }

  /** Those of the utility tier, or those that were added later. */
  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._utility;
  }

  /** Node subnets in two zones or more, for an EKS control plane or RDS. It borrows an idle zone if it must. */
  public get multiZoneSubnets(): ec2.SubnetSelection {
    const { vpc, multiZone } = this._state;
    if (multiZone.length < 2) {
      refuse(
        'needs-two-zones',
        `multiZoneSubnets needs two zones that EKS runs in, and ${this.node.path} has ` +
          `${multiZone.map(({ zone }) => `only ${zone}`).join('') || 'none'}; add a zone, and keep nodeZones: ${JSON.stringify(vpc.nodeZones)}`,
      );
    }
    return { subnets: vpc.subnetsOf(multiZone) };
  }

  private validate(report: Report): string[] {
    const { stranded } = this._state;
    if (stranded.length > 0) {
      report([
        warning(
          'no-egress',
          `${stranded.map(({ name }) => name).join(', ')} cannot reach the internet, as no public subnet can hold ` +
            'a NAT gateway; add a utility tier or UtilitySubnets, give egress, or set nat: "none"',
        ),
      ]);
    }
    return twoZoneErrors(this._state);
  }
}

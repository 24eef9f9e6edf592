import { failure, type Finding, refuse, refuseAt } from '../../core/findings';
import { checkText } from '../../core/formats';
import { checkDistinct, checkEach, isToken, quote } from '../../core/input';
import { COMPUTE_API } from './names';

/** The options of `Backend.instanceGroup`. */
export interface InstanceGroupOptions {
  /**
   * The group's named port, or one for each port of the load balancer. The proxy kind needs it.
   * @default - none
   */
  readonly portName?: string | { readonly [port: number]: string };
}

/** Where a load balancer sends traffic. */
export class Backend {
  /** For a managed group, pass its `instanceGroup` attribute. */
  public static instanceGroup(selfLink: string, options: InstanceGroupOptions = {}): Backend {
    const { portName } = options;
    if (/\/(regionI|i)nstanceGroupManagers\//.test(selfLink)) {
      refuseAt(
        ['selfLink'],
        'invalid-backend',
        `"${selfLink}" is a group's manager`,
        "pass the manager's instanceGroup attribute",
      );
    }
    for (const name of typeof portName === 'object' ? Object.values(portName) : [portName ?? []].flat())
      checkText(['portName'], name, 'gce-name');
    return new Backend('instance-group', fullLink(selfLink, 'instanceGroups'), portName);
  }

  /** A zonal network endpoint group: GCE_VM_IP for the passthrough kind, GCE_VM_IP_PORT for the proxy kind. */
  public static neg(selfLink: string): Backend {
    return new Backend('neg', fullLink(selfLink, 'networkEndpointGroups'));
  }

  private constructor(
    /** An instance group, or a network endpoint group. */
    public readonly type: 'instance-group' | 'neg',
    /** The group's full self link. */
    public readonly selfLink: string,
    /** An instance group's named port, or one for each port of the load balancer. */
    public readonly portName?: InstanceGroupOptions['portName'],
  ) {}
}

function fullLink(link: string, collection: string): string {
  if (isToken(link)) return link;
  checkText(['selfLink'], link, {
    pattern: new RegExp(`^(https?://\\S+/)?projects/[\\w.:-]+/(zones|regions)/[\\w-]+/${collection}/[\\w-]+$`),
    rule: 'a self link',
    example: `projects/demo-project/zones/us-east4-a/${collection}/nodes`,
  });
  return link.startsWith('projects/') ? COMPUTE_API + link : link;
}

/**
 * `expression` is a backend's link as Terraform will see it. A manager's `self_link` and `id` are not its group's. In a
 * reference to another stack, the parts of the name have no dots between them.
 */
export function managerFindings(expression: string): Finding[] {
  if (!/google_compute_(region_)?instance_group_manager\.?[\w-]+(self_link|\.self_link|id|\.id)\}$/.test(expression))
    return [];
  return [
    failure(
      'invalid-backend',
      `backend "${expression}" is a group's manager`,
      "pass the manager's instanceGroup attribute",
    ),
  ];
}

export function checkBackends(backends: readonly Backend[], region: string): void {
  checkEach(backends, (backend, index) => {
    const refuseIt = (fault: string, fix: string): never =>
      refuseAt(['backends', index], 'invalid-backend', fault, fix);
    if (typeof backend?.selfLink !== 'string' || !backend.type)
      refuseIt(`${quote(backend)} is not a Backend`, 'use Backend.instanceGroup(selfLink)');
    const { type, selfLink } = backend;
    if (backends[0].type && type !== backends[0].type)
      refuseIt(
        `"${selfLink}" and "${backends[0].selfLink}" mix instance groups and NEGs, which GCE refuses`,
        'use one sort',
      );
    const [, place = region] = /\/(?:zones|regions)\/([a-z-]+\d+)(?:-[a-z0-9]+)?\//.exec(selfLink) ?? [];
    if (place !== region)
      refuseIt(`"${selfLink}" is in ${place}, and the load balancer in ${region}`, `use a backend in ${region}`);
  });
  checkDistinct(
    backends.map(({ selfLink }) => selfLink),
    (index) => ['backends', index],
  );
}

/** What the instance groups call `port`. They must agree, since a backend service has one port name for all of them. */
export function portNameOf(backends: readonly Backend[], port: number): string | undefined {
  const names = backends
    .filter(({ type }) => type === 'instance-group')
    .map(
      ({ selfLink, portName }, index) =>
        (typeof portName === 'object' ? portName[port] : portName) ??
        refuseAt(
          ['backends', index],
          'invalid-backend',
          `"${selfLink}" has no portName for port ${port}, and a proxy load balancer needs the group's named port`,
          'give it one, as in Backend.instanceGroup(selfLink, { portName: "api" }), or in a file, { instanceGroup, portName }',
        ),
    );
  const other = names.find((name) => name !== names[0]);
  if (other)
    refuse(
      'invalid-backend',
      `the backends name port ${port} both "${names[0]}" and "${other}"`,
      'use one name in every group',
    );
  return names[0];
}

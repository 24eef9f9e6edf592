import { refuse } from '../../core/findings';
import { checkText, checkTextOrToken, isToken } from '../../core/input';
import { NAME } from './names';

const API = 'https://www.googleapis.com/compute/v1/';

export interface InstanceGroupOptions {
  /**
   * The group's named port, or one for each port of the load balancer. The proxy kind needs it.
   * @default - none
   */
  readonly portName?: string | Readonly<Record<number, string>>;
}

/** Where a load balancer sends traffic. */
export class Backend {
  /** For a managed group, pass its `instanceGroup` attribute. */
  public static instanceGroup(selfLink: string, { portName }: InstanceGroupOptions = {}): Backend {
    if (/\/(regionI|i)nstanceGroupManagers\//.test(selfLink)) {
      refuse(
        'invalid-backend',
        `backend "${selfLink}" is a group's manager; pass the manager's instanceGroup attribute`,
      );
    }
    for (const name of typeof portName === 'object' ? Object.values(portName) : [portName ?? []].flat())
      checkText('portName', name, NAME);
    return new Backend('instance-group', fullLink(selfLink, 'instanceGroups'), portName);
  }

  /** A zonal network endpoint group: GCE_VM_IP for the passthrough kind, GCE_VM_IP_PORT for the proxy kind. */
  public static neg(selfLink: string): Backend {
    return new Backend('neg', fullLink(selfLink, 'networkEndpointGroups'));
  }

  private constructor(
    public readonly type: 'instance-group' | 'neg',
    public readonly selfLink: string,
    public readonly portName?: InstanceGroupOptions['portName'],
  ) {}
}

function fullLink(link: string, collection: string): string {
  checkTextOrToken('backend', link, {
    pattern: new RegExp(`^(https?://\\S+/)?projects/[\\w.:-]+/(zones|regions)/[\\w-]+/${collection}/[\\w-]+$`),
    rule: 'a self link',
    example: `projects/demo-project/zones/us-east4-a/${collection}/nodes`,
  });
  return !isToken(link) && link.startsWith('projects/') ? API + link : link;
}

// What the lock keeps of a network that something else made, so that each of its resources stays the one that is deployed.

export interface Identity {
  /** Its logical ID, or its address in the same Terraform state. */
  readonly id?: string;
  /** Under Terraform: the type of its block, and for another state, the ID that imports it. */
  readonly type?: string;
  readonly importId?: string;
  /** The path of an `ec2.Vpc` in its app, or the ID of a subnet's construct in that. The CDK derives names from both. */
  readonly path?: string;
  /** Under CloudFormation: the logical IDs of what the CDK makes with it, by type. */
  readonly parts?: Readonly<Record<string, string>>;
  /** Under CloudFormation: the keys of a gateway endpoint's subnets, in the order in which it lists their tables. */
  readonly order?: readonly string[];
  /** Under Terraform: a network ACL that lists its subnets, and has no associations. */
  readonly listsSubnets?: true;
  /** For a subnet: the ID of its network ACL, if that stays the user's and we may add subnets to it. */
  readonly foreignAcl?: string;
  /** For a route table: the destinations of the routes that stay the user's, and that no synth can see. */
  readonly foreignRoutes?: readonly string[];
  /** On GCE: the ranges of a connection to private services that stay the user's. */
  readonly ranges?: readonly string[];
  /** The tags that no prop states. Under CloudFormation, a value can be a function. */
  readonly tags?: Readonly<Record<string, unknown>>;
  /** A subnet's tags for Kubernetes and for look-ups. */
  readonly discoveryTags?: Readonly<Record<string, string>>;
  /** Under CloudFormation: what no prop states, by its path in the resource, as the template had it. Null leaves it out. */
  readonly kept?: Readonly<Record<string, unknown>>;
  /** Under Terraform: arguments that we set, and whose live value must stay all the same. */
  readonly ignored?: readonly string[];
  /** Under Terraform: arguments that the state had set, whose live value stays unless we set them. */
  readonly settings?: readonly string[];
}

/** By key. */
export type Identities = Readonly<Record<string, Identity>>;

export interface Adopted {
  readonly identities: Identities;
  /** Under Terraform: addresses that go from the configuration with the old module, and must not be destroyed. */
  readonly forgotten?: readonly string[];
  /** Under cdktf: the HCL that keeps the rest of the old module in the state. Its path starts at the lock's folder. */
  readonly keptFile?: string;
  /** Under Terraform: our module is the root module. */
  readonly isRoot?: boolean;
  /** Present until a synth has used the entry. A template or a state does not say which stack that will be. */
  readonly unclaimed?: 'in any stack' | 'in its stack';
}

/** A resource of a later generation replaces the adopted one, and so must not take its identity. */
export function identityOf(adopted: Adopted | undefined, key: string, resource: object): Identity | undefined {
  return 'generation' in resource && resource.generation ? undefined : adopted?.identities[key];
}

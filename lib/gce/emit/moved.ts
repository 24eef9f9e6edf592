import { TerraformElement, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';

/** `moved` blocks for the resources of a construct that `lock move` has renamed, so that Terraform keeps them. */
export class Moved extends TerraformElement {
  constructor(
    private readonly owner: Construct,
    private readonly formerPaths: readonly string[],
  ) {
    super(owner, 'moved');
  }

  public override toTerraform(): object {
    const { owner, cdktfStack: stack } = this;
    const current = owner.node.path.slice(stack.node.path.length + 1);
    // The state may be at any of the former paths, so each leads to the next. A path may be there only once.
    const paths = [...this.formerPaths, current].filter((path, index, all) => all.lastIndexOf(path) === index);
    const moved = owner.node
      .findAll()
      .filter(TerraformResource.isTerraformResource)
      .flatMap(({ node, terraformResourceType: type }) => {
        const addresses = paths.map((path) => `${type}.${idAt(path + node.path.slice(owner.node.path.length))}`);
        return addresses.slice(1).map((to, index) => ({ from: addresses[index], to }));
      });
    return moved.length > 0 ? { moved } : {};
  }

  public override toHclTerraform(): object {
    return this.toTerraform();
  }
}

/** The ID that cdktf gives a resource at this path in a stack. */
function idAt(path: string): string {
  const stack = new TerraformStack(new Construct(undefined as never, ''), 'probe');
  const { node } = path.split('/').reduce((scope, id) => new Construct(scope, id), stack as Construct);
  return stack.getLogicalId(node);
}

import { Annotations, TerraformElement, type TerraformResource, TerraformStack } from 'cdktf';
import { type Framework, hasMetadata, withId } from '../synth/framework';

export const CDKTF: Framework = {
  annotate: (scope, finding) =>
    Annotations.of(scope)[finding.severity === 'error' ? 'addError' : 'addWarning'](withId(finding)),
  stackName: (construct) => (TerraformStack.isStack(construct) ? construct.node.path : undefined),
  // Under its CLI, cdktf finishes a synth that has error annotations, and the CLI then fails.
  accepted: (root) => !hasMetadata(root, '@cdktf/error'),
};

/** An `import` block. cdktf's own `importFrom` would make every synth run `terraform version`. */
export class Import extends TerraformElement {
  constructor(
    private readonly resource: TerraformResource,
    private readonly cloudId: string,
  ) {
    super(resource, 'import');
  }

  public override toTerraform(): object {
    return {
      import: [{ to: `${this.resource.terraformResourceType}.${this.resource.friendlyUniqueId}`, id: this.cloudId }],
    };
  }

  public override toHclTerraform(): object {
    return this.toTerraform();
  }
}

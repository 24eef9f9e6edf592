import { TerraformElement, type TerraformResource } from 'cdktf';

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

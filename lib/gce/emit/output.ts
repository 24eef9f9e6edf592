import { TerraformOutput } from 'cdktf';

/** An output of text. In HCL, cdktf's own writes line ends as they are, and takes text that starts with `[` for a list. */
export class TextOutput extends TerraformOutput {
  protected override synthesizeHclAttributes(): Record<string, unknown> {
    return { value: { value: JSON.stringify(this.value).slice(1, -1), type: 'simple', storageClassType: 'string' } };
  }
}

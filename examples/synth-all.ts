// `npm start`: synthesizes every example, with no credentials, and shows its layout.
import { App as AwsApp } from 'aws-cdk-lib';
import { ClusterNetwork as AwsNetwork } from 'cdk-cluster-network/aws';
import { ClusterNetwork as TerraformNetwork } from 'cdk-cluster-network/aws-terraform';
import { ClusterNetwork as GceNetwork } from 'cdk-cluster-network/gce';
import { App as CdktfApp } from 'cdktf';
import { addStacks as addAwsStacks } from './aws/stacks';
import { addStacks as addTerraformStacks } from './aws-terraform/stacks';
import { addAws, addGce } from './estate/stacks';
import { addStacks as addGceStacks } from './gce/stacks';

function synthesize(app: AwsApp | CdktfApp, templateOf: (stack: string) => string): void {
  app.synth();
  for (const network of app.node.findAll()) {
    if (!(network instanceof AwsNetwork || network instanceof TerraformNetwork || network instanceof GceNetwork))
      continue;
    const { layout, node } = network;
    const stack = node.scopes[1].node.id;
    console.log(
      `\n${stack}: ${layout.cidr} on ${layout.cloud.toUpperCase()}, with room for ${layout.maxNodes} nodes\n\n${layout}\n`,
    );
    layout.findings.forEach(({ message }) => console.log(`Warning: ${message}`));
    console.log(`Template: ${templateOf(stack)}`);
  }
}

const terraformApp = addTerraformStacks(addGceStacks(new CdktfApp({ outdir: 'cdktf.out' })));
[addAws, addGce].forEach((add) => add(terraformApp));

synthesize(addAwsStacks(new AwsApp({ outdir: 'cdk.out' })), (stack) => `cdk.out/${stack}.template.json`);
synthesize(terraformApp, (stack) => `cdktf.out/stacks/${stack}/cdk.tf.json`);

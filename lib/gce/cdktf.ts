import { Annotations, App, TerraformStack } from 'cdktf';
import { type Framework, hasMetadata, withId } from '../synth/framework';

export const CDKTF: Framework = {
  cloud: 'gce',
  owns: (construct) => App.isApp(construct) || TerraformStack.isStack(construct),
  annotate: (scope, finding) =>
    Annotations.of(scope)[finding.severity === 'error' ? 'addError' : 'addWarning'](withId(finding)),
  stackName: (construct) => (TerraformStack.isStack(construct) ? construct.node.path : undefined),
  // Under its CLI, cdktf finishes a synth that has error annotations, and the CLI then fails.
  isDeployable: (root) => !hasMetadata(root, '@cdktf/error'),
};

import { Annotations, App, DefaultTokenResolver, StringConcat, TerraformStack, Tokenization } from 'cdktf';
import { type Framework, hasMetadata, withId } from '../synth/framework';
import { isTemporary } from '../synth/output-folder';
import { Moved } from './emit/moved';

export const CDKTF: Framework = {
  cloud: 'gce',
  owns: (construct) => App.isApp(construct) || TerraformStack.isStack(construct),
  annotate: (scope, finding) =>
    Annotations.of(scope)[finding.severity === 'error' ? 'addError' : 'addWarning'](withId(finding)),
  stackName: (construct) => (TerraformStack.isStack(construct) ? construct.node.path : undefined),
  isNestedStack: () => false,
  environmentOf: () => ({}),
  resolve: (scope, value) =>
    Tokenization.resolve(value, {
      scope: TerraformStack.of(scope),
      resolver: new DefaultTokenResolver(new StringConcat()),
    }),
  keepIds: (scope, formerPaths) => new Moved(scope, formerPaths),
  hasOutputFolder: (app) => !isTemporary((app as App).outdir, 'cdktf.outdir.'),
  // Under its CLI, cdktf finishes a synth that has error annotations, and the CLI then fails.
  isDeployable: (root) => !hasMetadata(root, '@cdktf/error'),
};
